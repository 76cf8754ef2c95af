#include "commands/commands.h"

#include "commands/doctor/examine.h"
#include "diag/topics.h"
#include "facts/toolkit/probe.h"

static void examine(Invocation *invocation, Checkup *checkup)
{
    // Bad settings are findings here, so they do not stop the rest.
    Doctor doctor = {invocation, .checkup = checkup};
    invocation->settings = settings_load(invocation->arena, &invocation->env, &doctor.problems);
    invocation->releases =
        settings_load_releases(invocation->arena, &invocation->env, &doctor.problems);
    Prober prober = invocation_prober(invocation, true);
    prober.bypass_cache = true;
    StrList compile = STRS("-c", "trial.cu");
    if (planner_start(&doctor.planner, invocation, compile, prober, &doctor.problems)) {
        toolkits_locate_parts(&prober, &doctor.planner.toolkit);
        doctor.toolkit = &doctor.planner.toolkit;
    }
    planner_advise_on_absence(&doctor.planner, doctor.problems);

    examine_toolchain(&doctor);
    examine_gpus(&doctor);
    examine_folders(&doctor);
    examine_settings(&doctor);
    examine_path(&doctor);
    examine_build(&doctor);
    if (invocation->env.platform == PLATFORM_WINDOWS)
        examine_windows(&doctor);
}

static bool wants_colour(const Env *env)
{
    const char *terminal = env_get(env, "TERM");
    return !env_get_filled(env, "NO_COLOR") && !(terminal && str_equal(terminal, "dumb")) &&
           stream_is_terminal(STREAM_OUT);
}

Exit command_doctor(Invocation *invocation, StrList args)
{
    bool wants_json = strlist_equal(args, STRS("--json"));
    if (args.count && !wants_json)
        return invocation_fail(invocation, &topics[TOPIC_USAGE], "`nvccw doctor` takes only --json",
                               NULL);

    Checkup checkup = {.arena = invocation->arena};
    examine(invocation, &checkup);
    bool is_written = stream_print(
        STREAM_OUT, wants_json ? checkup_as_json(&checkup)
                               : checkup_as_text(&checkup, wants_colour(&invocation->env)));
    return !is_written || checkup_count(&checkup, STATUS_ERROR) ? exit_failure : exit_success;
}
