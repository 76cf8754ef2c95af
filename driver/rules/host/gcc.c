// A gcc or clang that is absent, unsupported or too old.
#include "cmdline/host_flags.h"
#include "rules/host/host.h"

static void replace_unsupported(Plan *plan)
{
    if (!plan->job.has_cuda_source && !plan->facts->builds_library)
        return;
    if (host_is_unsupported(plan) &&
        compiler_meets_pin(&plan->facts->host.current, plan->facts->host.need.pin))
        host_replace(plan, SEVERITY_NOTE,
                     str_format(plan->arena, "%s does not support %s", plan_toolkit(plan),
                                host_description(plan)));
    // The compiler behind a script can change without the cache noticing.
    if (plan_printed(plan, "#*host_config.h*unsupported*version*"))
        plan->wants_fresh_facts = true;
}

const Rule rule_host_compiler = {
    {"NW105", "host-compiler", "the toolkit does not support the host compiler",
     "Each toolkit has a header, host_config.h, that stops compilers which it does not know.\n"
     "nvccw asks the installed header, and on a refusal takes the best compiler that passes: the\n"
     "host_compiler setting, CUDAHOSTCXX and CXX first; then those on PATH and in the usual\n"
     "folders, by same family, same sysroot and newest. It must build for the same processor,\n"
     "and know the -std asked for.\n"
     "\n"
     "conda's gcc, which `nvccw install` gets, compiles with the system's headers, and the system's\n"
     "g++ links. Any other compiler from another sysroot is a warning, because its objects may not\n"
     "link with those of the first.\n"
     "\n"
     "-allow-unsupported-compiler keeps your compiler, but seldom builds.\n"},
    STAGE_BUILD,
    replace_unsupported,
};

static void explain_absence(Plan *plan)
{
    Arena *arena = plan->arena;
    const Host *host = &plan->facts->host;
    const char *found_by = host->current.found_by;
    StrList words = str_split(arena, host->request, " ");
    bool is_command = words.count > 1 && (path_is_bare(plan->env.platform, words.items[0]) ||
                                          words.items[1][0] == '-' || words.items[1][0] == '/');
    if (is_command) {
        plan_refuse(plan,
                    str_format(arena, "%s must be a single program, not the command [%s]", found_by,
                               host->request),
                    "name the compiler alone; give flags with -Xcompiler, and a launcher such as "
                    "ccache with NVCCW_LAUNCHER");
        return;
    }
    Diagnostic *error = plan_refuse(
        plan,
        str_format(arena, "there is no host compiler at %s, from %s", host->request, found_by),
        "install it, correct the path, or remove the -ccbin and let nvccw choose");
    LIST_EACH (const Compiler, candidate, host->candidates)
        if (candidate->verdict == VERDICT_ACCEPTED && candidate->processor &&
            str_equal(candidate->processor, plan->env.processor))
            strlist_add_once(
                arena, &error->details,
                str_format(arena, "installed and supported: %s", compiler_name(arena, candidate)));
}

// Some other program may be called gcc, and nvcc then shows only its complaint.
static bool has_failed_as_in_probe(const Plan *plan)
{
    const Compiler *current = &plan->facts->host.current;
    const Message *error = output_first_error(plan->output);
    return plan_printed(plan, "*Failed to preprocess host compiler properties*") ||
           (error && !current->family && current->rejection &&
            str_starts_with(error->text, "error"));
}

static void name_cxx_driver(Plan *plan, Match match)
{
    const char *request = plan->facts->host.request;
    if (!request || !str_ends_with(request, "nvc") || !plan_guess(plan, match.message))
        return;
    plan_set_ccbin(plan, str_format(plan->arena, "%s++", request));
    plan_repair(plan, SEVERITY_NOTE, "nvcc does not take nvc, the HPC SDK's C compiler",
                "using nvc++");
}

static void replace_missing(Plan *plan)
{
    Arena *arena = plan->arena;
    const Host *host = &plan->facts->host;
    const Compiler *current = &host->current;
    if (plan->env.platform == PLATFORM_WINDOWS)
        return;
    if (current->verdict == VERDICT_NO_CXX) {
        host_replace(plan, SEVERITY_NOTE,
                     str_format(arena, "%s, needs g++ installed: %s", host_description(plan),
                                current->rejection));
    } else if (current->verdict == VERDICT_ABSENT && !host->request) {
        host_replace(plan, SEVERITY_NOTE, "nvcc's default host compiler, gcc, is not on PATH");
    } else if (current->verdict == VERDICT_ABSENT && current->processor) {
        host_replace(
            plan, SEVERITY_WARNING,
            str_format(arena, "%s, from %s, is not installed", host->request, current->found_by));
    } else if (current->verdict == VERDICT_ABSENT) {
        explain_absence(plan); // its target is unknown, so no other can replace it
    } else if (current->verdict == VERDICT_UNKNOWN && current->path &&
               has_failed_as_in_probe(plan)) {
        plan_refuse(plan, str_format(arena, "%s, does not run", host_description(plan)),
                    "repair that compiler, or name another with -ccbin");
    }
}

const Rule rule_missing_compiler = {
    {"NW106", "missing-compiler", "the host compiler is absent, or has no C++",
     "nvcc runs a host compiler for every job, and reports any fault in it as \"Failed to\n"
     "preprocess host compiler properties\". If gcc is absent or lacks its C++ front end\n"
     "(cc1plus), nvccw takes another compiler. It does the same, with a warning, for a -ccbin\n"
     "such as g++-4.8 that is not installed. For any other name it stops: that may have been a\n"
     "cross compiler.\n"},
    STAGE_BUILD,
    replace_missing,
    SYMPTOMS({"nvcc fatal*Unsupported NVHPC compiler*", .handle = name_cxx_driver}),
};

// nvcc only warns, and source that does not need the dialect still builds.
static void replace_too_old(Plan *plan)
{
    Arena *arena = plan->arena;
    const Compiler *current = &plan->facts->host.current;
    if (current->verdict != VERDICT_ACCEPTED || !compiler_lacks_dialect(current, plan->job.dialect))
        return;
    plan->expects_retry = true;
    if (plan_printed(plan, "*warning*not supported with the configured host compiler*"))
        host_replace(plan, SEVERITY_NOTE,
                     str_format(arena, "nvcc ignores %s, which needs %s %d or later, with %s",
                                arg_text(arena, cmdline_last(&plan->line, OPTION_STD)),
                                compiler_family_name(current->family),
                                compiler_first_with_dialect(current->family, plan->job.dialect),
                                host_description(plan)));
}

const Rule rule_host_dialect = {
    {"NW107", "host-dialect", "the host compiler is too old for the -std asked for",
     "nvcc drops a -std that the host compiler lacks, with only a warning. If the build then\n"
     "fails, nvccw runs it again with a compiler that has the dialect.\n"},
    STAGE_BUILD,
    replace_too_old,
};

// Such a link passes with undefined symbols, so nothing would tell us that the swap did harm.
static bool is_partial(const Plan *plan)
{
    return cmdline_has(&plan->line, OPTION_SHARED) ||
           cmdline_has(&plan->line, OPTION_RELOCATABLE_LINK) ||
           host_flags_find(host_flags_with_linker(plan->arena, &plan->line),
                           "-shared -r *unresolved-symbols*");
}

static void replace_for_link(Plan *plan)
{
    Arena *arena = plan->arena;
    const Job *job = &plan->job;
    if (job->phase < PHASE_DEVICE_LINK || job->has_cuda_source || job->has_host_source ||
        plan->facts->builds_library || !host_is_unsupported(plan) ||
        (job->phase == PHASE_LINK && is_partial(plan)))
        return;
    if (plan->facts->host.choice && plan_guess(plan, plan->unexplained))
        host_replace(plan, SEVERITY_NOTE,
                     str_format(arena, "the link fails with %s, which compiles no CUDA sources",
                                host_description(plan)));
}

const Rule rule_link_compiler = {
    {"NW109", "link-compiler", "a link needs the compiler that was chosen for the CUDA sources",
     "Links never meet the toolkit's check, so they keep your compiler. If one fails, and compiles\n"
     "get a replacement, nvccw tries that: the objects may need its libraries. It does not for\n"
     "-shared, where a mismatch would show only at load time.\n"},
    STAGE_BUILD,
    replace_for_link,
};
