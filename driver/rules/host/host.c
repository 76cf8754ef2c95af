#include "rules/host/host.h"

#include "cmdline/host_flags.h"
#include "cmdline/words.h"

// The flag does no more than define a macro, and users also fake the version by hand.
static bool overrides_check(const Plan *plan)
{
    StrList macros = STRS("__NV_NO_HOST_COMPILER_CHECK", "__GNUC__=", "__clang_major__=");
    LIST_EACH (const char *, macro, macros)
        if (host_flags_define(plan->arena, &plan->line, &plan->env, *macro))
            return true;
    return cmdline_has(&plan->line, OPTION_ALLOW_UNSUPPORTED_COMPILER);
}

bool host_is_unsupported(const Plan *plan)
{
    const Compiler *current = &plan->facts->host.current;
    return current->verdict == VERDICT_REJECTED && current->family != FAMILY_MSVC &&
           !overrides_check(plan);
}

bool host_is_gcc_on_windows(const Plan *plan)
{
    const char *request = plan->facts->host.request;
    return plan->env.platform == PLATFORM_WINDOWS && request &&
           str_matches_any(path_name(PLATFORM_WINDOWS, request), "*g++* *gcc* *clang*");
}

const char *host_description(const Plan *plan)
{
    const Compiler *current = &plan->facts->host.current;
    return str_format(plan->arena, "%s, from %s", compiler_name(plan->arena, current),
                      current->found_by);
}

static void describe_range(const Plan *plan, StrList *details)
{
    Arena *arena = plan->arena;
    const Toolkit *toolkit = &plan->facts->toolkit;
    const Host *host = &plan->facts->host;
    int oldest = host->oldest_accepted, newest = host->newest_accepted;
    const char *takes = str_format(arena, "%s (%s) takes", plan_toolkit(plan), toolkit->nvcc);
    if (oldest)
        strlist_push(arena, details,
                     str_format(arena, "%s _MSC_VER %d to %d: Visual Studio %d to %d", takes,
                                oldest, newest, toolset_year(oldest), toolset_year(newest)));
    else if (newest)
        strlist_push(arena, details,
                     str_format(arena, "%s %s up to %d", takes,
                                compiler_family_name(host->current.family), newest));
    else if (host_is_unsupported(plan))
        strlist_push(
            arena, details,
            str_format(arena, "%s says: %s", toolkit->host_config, host->current.rejection));
}

static void list_candidates(const Plan *plan, StrList *details)
{
    enum { PER_LINE = 3 };
    Arena *arena = plan->arena;
    const Host *host = &plan->facts->host;
    bool is_windows = plan->env.platform == PLATFORM_WINDOWS;
    StrList found = {0};
    LIST_EACH (const Compiler, candidate, host->candidates) {
        const char *objection = choice_objection(arena, host, candidate);
        // Visual Studio's paths are too long for a list.
        const char *name = (is_windows ? compiler_title : compiler_name)(arena, candidate);
        strlist_add_once(arena, &found,
                         str_format(arena, "%s: %s", name, objection ? objection : "suitable"));
    }
    for (size_t i = 0; i < found.count; i += PER_LINE) {
        StrList row = {found.items + i, found.count - i < PER_LINE ? found.count - i : PER_LINE, 0};
        strlist_push(arena, details, str_format(arena, "found %s", str_join(arena, row, "; ")));
    }
    if (!found.count)
        strlist_push(arena, details,
                     is_windows ? "no Visual Studio with C++ tools was found"
                                : "no other g++ or clang++ is on PATH or in the usual folders");
}

// What the user must know about using `choice` for CUDA sources alone; "" if nothing.
static const char *caveat_of(const Host *host)
{
    // A linker reads the objects of older toolsets, but not always those of newer ones.
    if (host->msvc.fault == MSVC_UNSUPPORTED &&
        version_compare(host->choice->version, host->current.version) > 0)
        return ", which must also do the link";
    // CMake links mixed targets with its C++ compiler, which then meets both C libraries.
    return host->linker || compiler_shares_sysroot(&host->current, host->choice)
               ? ""
               : ", whose objects may not link with the others, since it has another sysroot";
}

// conda's gcc has a C library of its own, hides the system's other headers and libraries, and gives
// programs an RPATH into its folder. nvcc takes one compiler for all its steps, and CMake links
// with that one too, so a script tells the steps apart. No gcc reads the LTO code of another
// release.
static const char *use_with_system_libraries(Plan *plan)
{
    static const char script[] =
        "#!/bin/sh\n"
        "previous=\n"
        "for word; do\n"
        "    [ \"$previous\" = -Xlinker ] || case $word in -c | -E | -S | -M | -MM)\n"
        "        exec %s --sysroot=/ -idirafter /usr/include/%s-linux-gnu \"$@\" -fno-lto ;;\n"
        "    esac\n"
        "    previous=$word\n"
        "done\n"
        "exec %s \"$@\"\n";
    Arena *arena = plan->arena;
    const Host *host = &plan->facts->host;
    return plan_use_script(plan, "g++",
                           str_format(arena, script,
                                      word_for_shell(arena, PLATFORM_POSIX, host->choice->path),
                                      host->choice->processor,
                                      word_for_shell(arena, PLATFORM_POSIX, host->linker->path)));
}

static Diagnostic *use_choice(Plan *plan, Severity severity, const char *cause)
{
    Arena *arena = plan->arena;
    const Host *host = &plan->facts->host;
    if (plan->env.platform == PLATFORM_POSIX)
        plan_set_ccbin(plan, host->linker ? use_with_system_libraries(plan) : host->choice->path);
    else if (!msvc_enter(plan))
        return NULL;
    const char *caveat = caveat_of(host);
    const char *change =
        str_format(arena, "using %s%s", compiler_name(arena, host->choice),
                   host->linker ? ", with the system's headers and libraries" : caveat);
    return plan_repair(plan, *caveat && severity == SEVERITY_NOTE ? SEVERITY_WARNING : severity,
                       cause, change);
}

void host_replace(Plan *plan, Severity severity, const char *cause)
{
    const Host *host = &plan->facts->host;
    Diagnostic *message =
        host->choice ? use_choice(plan, severity, cause) : plan_refuse(plan, cause, host->install);
    if (!message)
        return;
    describe_range(plan, &message->details);
    const Machine *machine = host->choice ? NULL : plan_machine(plan);
    const char *other = machine ? toolchain_installed_advice(plan->arena, machine) : NULL;
    if (other)
        strlist_push(plan->arena, &message->details, str_format(plan->arena, "you can %s", other));
    list_candidates(plan, &message->details);
}
