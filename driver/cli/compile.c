#include "cli/commands.h"

#include "cli/planner.h"
#include "cli/spill.h"
#include "cli/store.h"
#include "cli/watch.h"
#include "diag/topics.h"
#include "rules/rule.h"

enum { MOST_RUNS = 8, MOST_STORES = 3 };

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
    if (exit.start_failure) {
        const char *cause =
            str_format(arena, "cannot start %s: %s", command.argv.items[0], exit.start_failure);
        exit.status = call_fail(call, &topics[TOPIC_CANNOT_START], cause, NULL).status;
    }
    return exit;
}

// Runs nvcc, then the steps that complete its output.
static Exit run_and_finish(const Planner *planner, const Plan *plan, Watch *watch)
{
    Command command = planner_command(planner, plan);
    StrList spilled = spill_arguments(plan->arena, &command, planner->launcher ? 2 : 1);
    Exit exit = run(planner->call, command, watch);
    LIST_EACH (const char *, file, spilled)
        fs_remove(*file);
    if (!exit_is_success(exit))
        return exit;
    LIST_EACH (const StrList, step, plan->finish.steps)
        if (exit_is_success(exit))
            exit = run(planner->call, store_side_command(plan, *step), watch);
    LIST_EACH (const char *, file, plan->finish.scratch)
        fs_remove(*file);
    LIST_EACH (const char *, file, plan->finish.outputs)
        if (!exit_is_success(exit))
            fs_remove(*file);
    return exit;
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

static bool has_started_program(const Plan *plan, uint64_t stamp_before)
{
    uint64_t stamp = program_stamp(plan);
    return stamp && stamp != stamp_before;
}

// A pipe cannot be read twice, nor stdout taken back.
static bool can_repeat(const Plan *plan)
{
    LIST_EACH (const Arg, arg, plan->line.args)
        if (arg->kind == ARG_INPUT && fs_info(arg->value).kind == FILE_OTHER &&
            !str_equal(arg->value, "/dev/null"))
            return false;
    return !plan->job.reads_stdin && !plan->job.writes_stdout;
}

// Makes what the plan needs, or says why it cannot run. A store that fails means a new plan.
static bool prepare(Planner *planner, Plan *plan)
{
    Call *call = planner->call;
    Diagnostics errors = {0};
    for (size_t failures = 1;
         !diagnostics_have_error(plan->diagnostics) && !store_supply(plan, &errors); failures++) {
        if (failures == MOST_STORES || errors.items->topic != &topics[TOPIC_STORE]) {
            call_report(call, errors);
            return false;
        }
        errors.count = 0;
        planner->store = store_choose(call, &planner->prober.cache, failures);
        *plan = planner_plan(planner, plan->evidence);
    }
    call_report(call, plan->diagnostics);
    return !diagnostics_have_error(plan->diagnostics) && make_folders(call, plan);
}

static bool is_same_command(const Command *a, const Command *b)
{
    bool is_same =
        strlist_equal(a->argv, b->argv) && a->env.variables.count == b->env.variables.count;
    LIST_EACH (const Variable, variable, a->env.variables) {
        const char *other = env_get(&b->env, variable->name);
        is_same = is_same && other && str_equal(other, env_get(&a->env, variable->name));
    }
    return is_same;
}

static bool is_new(const Planner *planner, const Plan *plan, const Command *failed)
{
    Command command = planner_command(planner, plan);
    return diagnostics_have_error(plan->diagnostics) || !is_same_command(&command, failed);
}

// Asks the rules again, with what the failed run printed. False if they have nothing new.
static bool reconsider(Planner *planner, const Plan *failed, StrList printed, Plan *next)
{
    Command command = planner_command(planner, failed);
    StrList evidence = {0};
    strlist_extend(failed->arena, &evidence, failed->evidence);
    strlist_extend(failed->arena, &evidence, printed);
    *next = planner_plan(planner, evidence);
    if (is_new(planner, next, &command))
        return true;
    planner->prober.is_afresh = true; // the cache may be what misled them
    *next = planner_plan(planner, evidence);
    return is_new(planner, next, &command);
}

// What `next` would have done beyond `failed`, as errors.
static Diagnostics repairs_left(const Plan *failed, Plan next)
{
    Diagnostics all = next.diagnostics;
    next.diagnostics = (Diagnostics){0};
    LIST_EACH (const Diagnostic, diagnostic, all) {
        bool is_made = false;
        LIST_EACH (const Diagnostic, made, failed->diagnostics)
            is_made |= str_equal(made->cause, diagnostic->cause);
        if (!is_made)
            LIST_PUSH(next.arena, &next.diagnostics, *diagnostic);
    }
    rules_forbid_repairs(&next, "which nvccw would do if it could run this command again");
    return next.diagnostics;
}

Exit command_compile(Call *call, StrList args)
{
    Planner planner;
    if (!planner_open(&planner, call, args, true))
        return exit_failure;

    Plan plan = planner_plan(&planner, (StrList){0}), next;
    for (int runs = 1; prepare(&planner, &plan); runs++, plan = next) {
        Watch watch = {.arena = call->arena,
                       .symptoms = plan.symptoms,
                       .may_run_program = cmdline_has(&plan.line, OPTION_RUN)};
        uint64_t stamp = program_stamp(&plan);
        Exit exit = run_and_finish(&planner, &plan, &watch);
        watch_finish(&watch);
        if (exit_is_success(exit) || exit.was_interrupted || exit.start_failure ||
            has_started_program(&plan, stamp) ||
            settings_say(&call->settings, SETTING_MODE, "off")) {
            watch_release(&watch);
            return exit;
        }

        bool has_idea = watch.evidence.count && reconsider(&planner, &plan, watch.evidence, &next);
        bool may_repeat = runs < MOST_RUNS && can_repeat(&plan);
        if (has_idea && may_repeat && !diagnostics_have_error(next.diagnostics))
            continue;

        watch_release(&watch);
        Diagnostics advice = has_idea ? repairs_left(&plan, next) : (Diagnostics){0};
        Failure failure = {watch_lines(&watch), exit.status, exit.signal};
        call_report(call, advice.count ? advice : planner_advise(&planner, &plan, failure));
        return exit;
    }
    return exit_failure;
}
