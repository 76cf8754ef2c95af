#include "cli/commands.h"

#include "cli/doctor/examine.h"
#include "diag/topics.h"
#include "probe/toolkits.h"

static void examine(Call *call, Checkup *checkup)
{
    // Bad settings are findings here, so they do not stop the rest.
    Doctor doctor = {call, .checkup = checkup};
    call->settings = settings_load(call->arena, &call->env, &doctor.problems);
    call->releases = settings_load_releases(call->arena, &call->env, &doctor.problems);
    Prober prober = call_prober(call, true);
    prober.is_afresh = true;
    StrList compile = STRS("-c", "trial.cu");
    if (planner_start(&doctor.planner, call, compile, prober, &doctor.problems)) {
        toolkits_locate_parts(&prober, &doctor.planner.toolkit);
        doctor.toolkit = &doctor.planner.toolkit;
    }

    examine_toolchain(&doctor);
    examine_gpus(&doctor);
    examine_folders(&doctor);
    examine_settings(&doctor);
    examine_path(&doctor);
    examine_build(&doctor);
}

static bool wants_colour(const Env *env)
{
    const char *terminal = env_get(env, "TERM");
    return !env_get_filled(env, "NO_COLOR") && !(terminal && str_equal(terminal, "dumb")) &&
           stream_is_terminal(STREAM_OUT);
}

Exit command_doctor(Call *call, StrList args)
{
    bool wants_json = strlist_equal(args, STRS("--json"));
    if (args.count && !wants_json)
        return call_fail(call, &topics[TOPIC_USAGE], "`nvccw doctor` takes only --json", NULL);

    Checkup checkup = {.arena = call->arena};
    examine(call, &checkup);
    stream_print(STREAM_OUT, wants_json ? checkup_as_json(&checkup)
                                        : checkup_as_text(&checkup, wants_colour(&call->env)));
    return checkup_count(&checkup, STATUS_ERROR) ? exit_failure : exit_success;
}
