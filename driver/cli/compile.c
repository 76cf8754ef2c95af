#include "cli/commands.h"

#include "cli/planner.h"
#include "cli/watch.h"
#include "diag/topics.h"
#include "rules/rule.h"

enum { MOST_RUNS = 5 };

static bool make_folders(Call *call, const Plan *plan)
{
    LIST_EACH (const char *, folder, plan->folders) {
        const char *failure = fs_make_folders(call->arena, *folder);
        if (failure) {
            call_fail(call, &rules_find("output-folders")->topic,
                      str_format(call->arena, "cannot create the folder %s: %s", *folder, failure),
                      "choose a folder that you can write in");
            return false;
        }
    }
    return true;
}

static Exit run(Call *call, Command command, Watch *watch)
{
    Arena *arena = call->arena;
    int depth = version_parse(env_get(&call->env, DEPTH_VARIABLE)).major;
    env_set(arena, &command.env, DEPTH_VARIABLE, str_format(arena, "%d", depth + 1));
    bool is_watched = !settings_say(&call->settings, SETTING_MODE, "off");
    Exit exit = process_run(arena, &command, is_watched ? watch_relay : NULL, watch);
    if (!exit.start_failure)
        return exit;
    return call_fail(
        call, &topics[TOPIC_CANNOT_START],
        str_format(arena, "cannot start %s: %s", command.argv.items[0], exit.start_failure), NULL);
}

// With --run, a new program file means that the program has started.
static uint64_t program_stamp(const Plan *plan)
{
    const Arg *output = cmdline_last(&plan->line, OPTION_OUTPUT_FILE);
    const char *unnamed = plan->env.platform == PLATFORM_WINDOWS ? "a.exe" : "a.out";
    if (!cmdline_has(&plan->line, OPTION_RUN))
        return 0;
    return fs_info(output ? output->value : unnamed).changed;
}

static bool can_repeat(const Plan *plan, uint64_t stamp_before)
{
    uint64_t stamp = program_stamp(plan);
    return !plan->job.reads_stdin && !plan->job.writes_stdout && (!stamp || stamp == stamp_before);
}

Exit command_compile(Call *call, StrList args)
{
    Planner planner;
    if (!planner_open(&planner, call, args, true))
        return exit_failure;

    StrList evidence = {0};
    Plan plan = planner_plan(&planner, evidence);
    for (int runs = 1;; runs++) {
        call_report(call, plan.diagnostics);
        if (diagnostics_have_error(plan.diagnostics) || !make_folders(call, &plan))
            return exit_failure;

        Command command = planner_command(&planner, &plan);
        Watch watch = {.arena = call->arena, .symptoms = plan.symptoms};
        uint64_t stamp = program_stamp(&plan);
        Exit exit = run(call, command, &watch);
        if (exit_is_success(exit) || exit.was_interrupted || !watch.evidence.count) {
            watch_release(&watch);
            return exit;
        }

        bool may_repeat = runs < MOST_RUNS && can_repeat(&plan, stamp);
        strlist_extend(call->arena, &evidence, watch.evidence);
        plan = planner_plan(&planner, evidence);
        bool is_refused = diagnostics_have_error(plan.diagnostics);
        if (is_refused || !may_repeat ||
            strlist_equal(command.argv, planner_command(&planner, &plan).argv)) {
            watch_release(&watch);
            if (is_refused)
                call_report(call, plan.diagnostics);
            return exit;
        }
    }
}
