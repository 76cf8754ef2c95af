// A C library that is newer than the toolkit.
#include "rules/rule.h"

#define CLASH(function) "*bits/mathcalls.h*exception specification*'" function "*"

static const Message *find_clash(Output output)
{
    const Message *older = output_find(output, CLASH("*pi*'"));
    return older ? older : output_find(output, CLASH("rsqrt"));
}

// Users also cure the clash by editing the toolkit's header.
static void remember_clash(Plan *plan, const Message *clash)
{
    Arena *arena = plan->arena;
    const char *host_config = plan->facts->toolkit.host_config;
    if (!host_config)
        return;
    const char *theirs = message_place(arena, clash, NULL);
    const char *ours =
        str_format(arena, "%s/math_functions.h", path_parent(arena, PLATFORM_POSIX, host_config));
    plan->toolchain_error = clash->text;
    strlist_extend(arena, &plan->toolchain_files,
                   STRS(path_join(arena, PLATFORM_POSIX, plan->env.folder, theirs), ours));
}

// This is asked for every file of a build, so it goes without the list of what is installed.
static bool could_move_to(const Plan *plan, Version release)
{
    const Facts *facts = plan->facts;
    Machine machine = {&facts->releases,
                       .asked = architectures_of_command(plan->arena, &plan->line),
                       .gpus = facts->targets.gpus, .driver = facts->targets.driver};
    Toolchain newer = toolchain_of_release(plan->arena, &machine, release);
    return toolchain_would_do(plan->arena, &machine, &newer);
}

static void hide_clashing_functions(Plan *plan)
{
    Arena *arena = plan->arena;
    const Message *clash = find_clash(plan->output);
    if (clash)
        remember_clash(plan, clash);
    else
        clash = find_clash(plan->facts->toolchain_errors);
    if (!clash || !plan->job.has_cuda_source)
        return;

    plan->is_certain = true;
    // The shim must be found before any other glibc, and -I outranks -isystem.
    plan_put_first(plan, OPTION_INCLUDE_PATH, plan_use_shim(plan, "glibc"));
    bool is_rsqrt = message_matches(clash, CLASH("rsqrt"));
    int glibc = is_rsqrt ? 42 : 41;
    Version fixed = releases_first_reaching(&plan->facts->releases, RELEASE_GLIBC_MAX, glibc);
    plan_repair(plan, SEVERITY_NOTE,
                str_format(arena,
                           "glibc 2.%d and later declare %s differently from %s (fixed in CUDA %s)",
                           glibc, is_rsqrt ? "rsqrt" : "cospi and sinpi", plan_toolkit(plan),
                           version_text(arena, fixed)),
                "hiding glibc's declarations from CUDA sources")
        ->permanent_fix = could_move_to(plan, fixed) ? str_format(arena, "move to CUDA %s or later",
                                                                  version_text(arena, fixed))
                                                     : NULL;
}

const Rule rule_glibc_math = {
    {"NW230", "glibc-math", "the C library's math.h clashes with the toolkit's",
     "glibc 2.41 added cospi and sinpi, and 2.42 rsqrt. CUDA has long declared them too,\n"
     "without noexcept, so even an empty kernel fails, whichever gcc is used. CUDA 13.0 fixes\n"
     "the first two and 13.2 the last. After that error, nvccw compiles again with a header\n"
     "that hides glibc's declarations, so CUDA's own are used as before. No installed file\n"
     "changes. The error is cached, so the other files of a build are compiled only once.\n"},
    STAGE_BUILD,
    hide_clashing_functions,
};
