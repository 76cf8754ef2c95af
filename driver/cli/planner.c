#include "cli/planner.h"

#include "cli/store.h"
#include "diag/topics.h"
#include "os/system.h"
#include "probe/folders.h"
#include "probe/host.h"
#include "probe/shell.h"
#include "probe/silence.h"
#include "probe/sources.h"
#include "probe/targets.h"
#include "probe/toolkits.h"
#include "rules/rule.h"

enum { TRIAL_SECONDS = 600 };

// The nvcc setting outranks the toolkit setting, unless that comes from a stronger source.
static ToolkitWish toolkit_wish(const Settings *settings)
{
    const Setting *nvcc = &settings->of[SETTING_NVCC], *release = &settings->of[SETTING_TOOLKIT];
    if (nvcc->value && (!release->value || nvcc->rank >= release->rank))
        return (ToolkitWish){.nvcc = nvcc->value, .origin = nvcc->origin};
    return (ToolkitWish){.release = release->value, .origin = release->origin};
}

// A launcher only saves time, so the build goes on without a missing one.
static const char *find_launcher(const Call *call, Diagnostics *problems)
{
    Arena *arena = call->arena;
    const Setting *launcher = &call->settings.of[SETTING_LAUNCHER];
    if (!launcher->value || settings_say(&call->settings, SETTING_MODE, "off"))
        return NULL;
    const char *path = fs_find_program(arena, env_path(arena, &call->env), launcher->value);
    if (!path)
        diagnostics_add(arena, problems, SEVERITY_WARNING, &topics[TOPIC_SETTINGS],
                        str_format(arena, "%s: the launcher %s was not found, so nvcc runs alone",
                                   launcher->origin, launcher->value));
    return path;
}

bool planner_start(Planner *planner, Call *call, StrList argv, Prober prober, Diagnostics *problems)
{
    *planner = (Planner){call, prober, .argv = argv};
    planner->store = store_choose(call, &prober.cache, 0);
    planner->launcher = find_launcher(call, problems);
    return toolkits_find(&prober, toolkit_wish(&call->settings), &planner->toolkit, problems);
}

// MSBuild starts us through cmd.exe too, so our own folder may already be the wrong one.
static bool return_to_project(Call *call)
{
    const char *project = shell_lost_project(&(Prober){call->arena, &call->env});
    if (!project || !settings_say(&call->settings, SETTING_MODE, "repair") ||
        !system_change_folder(project))
        return false;
    call->env.folder = project;
    return true;
}

bool planner_open(Planner *planner, Call *call, StrList argv, bool may_write_cache)
{
    if (!call_load_settings(call) || (return_to_project(call) && !call_load_settings(call)))
        return false;
    Diagnostics problems = {0};
    bool is_found =
        planner_start(planner, call, argv, call_prober(call, may_write_cache), &problems);
    call_report(call, problems);
    return is_found;
}

static Plan plan_as_written(const Planner *planner, const Facts *facts)
{
    const Call *call = planner->call;
    const Env *variables = facts_trait(facts, TRAIT_READS_FLAG_VARIABLES) ? &call->env : NULL;
    Plan plan = {.arena = call->arena, .facts = facts, .env = call->env};
    plan.line = cmdline_parse(call->arena, call->env.platform, planner->argv, variables, fs_read);
    plan.job = job_of(&plan.line);
    return plan;
}

static void gather_for_spelling(const Prober *prober, const Cmdline *line, Facts *facts)
{
    if (cmdline_has_doubtful_option(line) && facts->toolkit.version.major)
        facts->toolkit.help = prober_ask(prober, STRS(facts->toolkit.nvcc, "--help")).output;
}

static void gather_for_build(const Planner *planner, const Prober *prober, const Plan *plan,
                             Facts *facts)
{
    const char *preference = planner->call->settings.of[SETTING_HOST_COMPILER].value;
    toolkits_locate_parts(prober, &facts->toolkit);
    facts->host = host_probe(prober, facts, &plan->line, preference, plan->evidence.count > 0);
    facts->targets = targets_probe(prober, facts, &plan->line);
    facts->sources = sources_probe(prober, facts, &plan->line);
    facts->outputs = folders_for_outputs(prober->arena, &plan->line);
    facts->temps = folders_for_temporaries(prober->arena, &plan->env, false);
    facts->shell = shell_probe(prober, plan->env.folder, false);
}

static bool is_refusal(const Plan *plan)
{
    return diagnostics_have_error(plan->diagnostics);
}

static Plan ask_rules(const Planner *planner, const Prober *prober, StrList evidence,
                      const char *trial_output)
{
    Arena *arena = prober->arena;
    const Settings *settings = &planner->call->settings;
    Facts *facts = arena_alloc(arena, sizeof *facts);
    *facts = (Facts){
        .releases = planner->call->releases, .toolkit = planner->toolkit, .store = planner->store};
    Plan plan = plan_as_written(planner, facts);
    if (settings_say(settings, SETTING_MODE, "off"))
        return plan;

    StrList skipped = call_skipped_rules(planner->call);
    plan.evidence = evidence;
    plan.trial_output = trial_output;
    gather_for_spelling(prober, &plan.line, facts);
    rules_apply(&plan, STAGE_SPELLING, skipped);
    if (plan.job.phase != PHASE_NONE && !plan.line.obscurity && !is_refusal(&plan)) {
        gather_for_build(planner, prober, &plan, facts);
        rules_apply(&plan, STAGE_BUILD, skipped);
    }
    if (!settings_say(settings, SETTING_MODE, "check"))
        return plan;

    rules_forbid_repairs(&plan, "which NVCCW_MODE=repair would do");
    Plan unchanged = plan_as_written(planner, facts);
    unchanged.diagnostics = plan.diagnostics;
    unchanged.evidence = evidence;
    unchanged.symptoms = plan.symptoms;
    return unchanged;
}

static Plan decide(const Planner *planner, const Prober *prober, StrList evidence)
{
    Plan plan = ask_rules(planner, prober, evidence, NULL);
    if (!plan.trial.count)
        return plan;
    Command trial = store_side_command(&plan, plan.trial);
    const char *output = "";
    process_capture(plan.arena, &trial, TRIAL_SECONDS, &output);
    return ask_rules(planner, prober, evidence, output);
}

static Diagnostics errors_of(const Plan *plan)
{
    Diagnostics errors = {0};
    LIST_EACH (const Diagnostic, diagnostic, plan->diagnostics)
        if (diagnostic->severity == SEVERITY_ERROR)
            LIST_PUSH(plan->arena, &errors, *diagnostic);
    return errors;
}

Plan planner_plan(const Planner *planner, StrList evidence)
{
    Prober prober = planner->prober;
    Plan plan = decide(planner, &prober, evidence);
    if (is_refusal(&plan) && plan.job.is_rehearsal) // it passes where the build would not
        return plan_as_written(planner, plan.facts);
    if (is_refusal(&plan) && !prober.is_afresh) { // which must never rest on a stale answer
        prober.is_afresh = true;
        plan = decide(planner, &prober, evidence);
    }
    if (is_refusal(&plan))
        plan.diagnostics = errors_of(&plan);
    return plan;
}

Diagnostics planner_advise(const Planner *planner, const Plan *plan, Failure failure)
{
    Facts facts = *plan->facts;
    Plan advice = *plan;
    advice.facts = &facts;
    advice.failure = failure;
    advice.diagnostics = (Diagnostics){0};
    if (plan->job.phase != PHASE_NONE)
        facts.silence =
            silence_examine(planner->prober, &facts, &plan->line, &plan->env, failure.lines);
    rules_apply(&advice, STAGE_FAILURE, call_skipped_rules(planner->call));
    return advice.diagnostics;
}

// ccache does not see nvcc's variables, and would serve an object that was built with others.
static Cmdline without_variables(const Plan *plan)
{
    Cmdline line = plan->line;
    if (line.obscurity)
        return line;
    LIST_EACH (const Arg, arg, line.args)
        line.is_flattened |= arg->words->origin->kind == ORIGIN_VARIABLE;
    if (plan->facts->host.request && !cmdline_has(&line, OPTION_COMPILER_BINDIR))
        cmdline_add(plan->arena, &line, STRS("-ccbin", plan->facts->host.request));
    cmdline_commit(plan->arena, &line);
    return line;
}

Command planner_command(const Planner *planner, const Plan *plan)
{
    Arena *arena = plan->arena;
    Command command = {.env = plan->env};
    if (planner->launcher)
        strlist_push(arena, &command.argv, planner->launcher);
    strlist_push(arena, &command.argv, planner->toolkit.nvcc);
    Cmdline line = planner->launcher ? without_variables(plan) : plan->line;
    strlist_extend(arena, &command.argv, cmdline_render(arena, &line, &command.env));
    return command;
}
