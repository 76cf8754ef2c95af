// The one place where nvccw changes toolkit by itself: before a whole build starts.
#include "commands/run/run.h"

#include "diag/topics.h"

static bool may_build_for_torch(const Invocation *invocation, StrList command)
{
    const char *name = path_name(invocation->env.platform, command.items[0]);
    return str_matches_any(name, "pip* python* py py.exe pytest* uv uv.exe pdm* poetry* setup.py");
}

Diagnostics run_choose_toolkit(Planner *planner, StrList command)
{
    Invocation *invocation = planner->invocation;
    Arena *arena = invocation->arena;
    Diagnostics messages = {0};
    if (!planner->toolkit.version.major)
        return messages;
    bool counts_torch = may_build_for_torch(invocation, command);
    // As in `nvccw run venv/bin/pip`, for an environment that is not active.
    const char *bin = path_join(arena, invocation->env.platform, invocation->env.folder,
                                path_parent(arena, invocation->env.platform, command.items[0]));
    Env env = invocation->env;
    if (fs_info(str_format(arena, "%s/../pyvenv.cfg", bin)).kind == FILE_REGULAR &&
        !path_is_bare(env.platform, command.items[0]))
        env_set(arena, &env, "VIRTUAL_ENV", path_parent(arena, env.platform, bin));
    Planner asker = *planner;
    asker.prober.env = &env;
    Planner uncached = asker; // a home folder may share the cache between machines
    uncached.prober.bypass_cache = true;
    Machine machine = planner_needs(&uncached, NULL, counts_torch);
    Toolchain current = toolchain_of_release(arena, &machine, planner->toolkit.version);
    const char *need = toolchain_unmet_need(arena, &machine, &current);
    if (!need)
        return messages;

    machine = planner_machine(&asker, NULL, counts_torch);
    Toolchain best = toolchain_choose(arena, &machine);
    Diagnostic *message = diagnostics_add(
        arena, &messages, SEVERITY_WARNING, &topics[TOPIC_TOOLKIT_CHOICE],
        str_format(arena, "%s, from %s, cannot serve %s", toolkit_name(arena, &planner->toolkit),
                   planner->toolkit.found_by, need));
    message->fix = message->permanent_fix = toolchain_advice(arena, &machine);
    if (!best.toolkit.nvcc || toolchain_unmet_need(arena, &machine, &best) ||
        !settings_equal(&invocation->settings, SETTING_MODE, "repair") ||
        run_is_pinned(invocation) || run_has_named_toolkit(planner))
        return messages;
    message->change = str_format(arena, "putting %s (%s) first on PATH",
                                 toolkit_name(arena, &best.toolkit), best.toolkit.nvcc);
    planner->toolkit = best.toolkit;
    invocation_report(invocation, messages);
    return (Diagnostics){0};
}
