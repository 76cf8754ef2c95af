// A call of nvcc or gcc that the preloaded library has sent here.
#include "commands/run/run.h"

#include "diag/topics.h"
#include "engine/host_command.h"
#include "engine/retry.h"
#include "facts/toolkit/probe.h"

#include <string.h>

// The folder of an -I, -isystem or -L at `index`, or NULL.
static const char *folder_at(StrList argv, size_t index)
{
    const char *word = argv.items[index];
    if (index && str_matches_any(argv.items[index - 1], "-I -isystem -L"))
        return word;
    const char *rest = str_matches_any(word, "-I* -L*") ? word + 2 : str_after(word, "-isystem");
    return rest && *rest ? rest + (*rest == '=') : NULL;
}

// The nvcc of the first toolkit whose headers or libraries the command names, or NULL.
static const char *nvcc_of_folders(const Invocation *invocation, StrList argv)
{
    Arena *arena = invocation->arena;
    for (size_t i = 0; i < argv.count; i++) {
        const char *folder = folder_at(argv, i);
        if (!folder || *folder != '/' ||
            !str_matches_any(folder, "*/include */include/ */lib */lib/ */lib64*"))
            continue;
        const char *top = path_parent(arena, PLATFORM_POSIX, folder),
                   *targets = strstr(top, "/targets/");
        top = targets ? str_slice(arena, top, (size_t)(targets - top)) : top;
        const char *nvcc = str_format(arena, "%s/bin/nvcc", top);
        if (!str_matches_any(top, "/ /usr /usr/local") && fs_is_program(nvcc))
            return nvcc;
    }
    return NULL;
}

// Under a pin, the pinned toolkit's folders must come before those of the one that the build names.
static StrList with_pinned_folders(Planner *planner, StrList args)
{
    Arena *arena = planner->invocation->arena;
    const char *named = nvcc_of_folders(planner->invocation, args);
    const char *root = env_get_filled(&planner->invocation->env, PINNED_ROOT_VARIABLE);
    Toolkit other;
    if (!named || !root ||
        !toolkits_find(&planner->prober, (ToolkitRequest){named, .origin = ""}, &other,
                       &(Diagnostics){0}) ||
        toolkits_are_same(arena, &other, &planner->toolkit))
        return args;
    StrList words = {0};
    strlist_extend(
        arena, &words,
        STRS(str_format(arena, "-I%s/include", root), str_format(arena, "-L%s/lib64", root)));
    strlist_extend(arena, &words, args);
    return words;
}

static void report_other_toolkit(const Planner *planner, const char *program, bool exists)
{
    Invocation *invocation = planner->invocation;
    Arena *arena = invocation->arena;
    Diagnostics notes = {0};
    Diagnostic *note = diagnostics_add(
        arena, &notes, exists ? SEVERITY_NOTE : SEVERITY_WARNING, &topics[TOPIC_FIXED_PATH],
        str_format(arena, "the build calls %s, which %s", program,
                   exists ? "is not the pinned toolkit" : "does not exist"));
    note->change = str_format(arena, "using %s (%s)", toolkit_name(arena, &planner->toolkit),
                              planner->toolkit.nvcc);
    note->permanent_fix =
        str_format(arena, "replace %s with nvcc, or with a path from CUDA_HOME", program);
    invocation_report(invocation, notes);
}

static Exit call_nvcc(Invocation *invocation, const char *program, StrList args)
{
    Arena *arena = invocation->arena;
    Env *env = &invocation->env;
    if (!invocation_load_settings(invocation))
        return exit_failure;
    Prober prober = invocation_prober(invocation, true);
    Toolkit named;
    const char *real = fs_real_path(arena, program);
    bool is_toolkit =
        toolkits_find(&prober, (ToolkitRequest){program, .origin = ""}, &named, &(Diagnostics){0});
    if (root_nvcc_behind(arena, env->platform, real))
        env->self = real; // so that it acts as the root's own copy would
    else if (is_toolkit && !env_get_filled(env, PINNED_ROOT_VARIABLE))
        env_set(arena, env, "NVCCW_NVCC", program);

    Planner planner;
    if (!planner_open(&planner, invocation, args, true))
        return exit_failure;
    if (!real || (is_toolkit && version_compare(named.version, planner.toolkit.version)))
        report_other_toolkit(&planner, program, real != NULL);
    planner.argv = with_pinned_folders(&planner, args);
    return retry_run(&planner).exit;
}

// No fault of nvccw's, such as a missing toolkit, may stop gcc.
static Exit call_host_compiler(Invocation *invocation, const char *program, StrList args)
{
    Arena *arena = invocation->arena;
    const char *named = nvcc_of_folders(invocation, args);
    if (named && !env_get_filled(&invocation->env, PINNED_ROOT_VARIABLE))
        env_set(arena, &invocation->env, "NVCCW_NVCC", named);
    Invocation quiet = *invocation;
    quiet.is_silent = true;
    Planner planner;
    bool has_toolkit = planner_open(&planner, &quiet, (StrList){0}, true);
    StrList argv = {0};
    strlist_push(arena, &argv, program);
    strlist_extend(arena, &argv, has_toolkit ? with_pinned_folders(&planner, args) : args);
    if (!has_toolkit) {
        env_set(arena, &invocation->env, DEPTH_VARIABLE, "1");
        Exit exit = process_run(arena, &(Command){argv, invocation->env}, NULL, NULL);
        return exit.start_failure ? exit_failure : exit;
    }
    quiet.is_silent = false;
    planner.host_argv = argv;
    planner.argv = host_command_as_nvcc(arena, argv);
    planner.launcher = NULL;
    return retry_run(&planner).exit;
}

Exit run_call(Invocation *invocation, StrList argv)
{
    const char *program =
        path_join(invocation->arena, PLATFORM_POSIX, invocation->env.folder, argv.items[0]);
    StrList args = {argv.items + 1, argv.count - 1};
    return str_ends_with(program, "/nvcc") ? call_nvcc(invocation, program, args)
                                           : call_host_compiler(invocation, program, args);
}
