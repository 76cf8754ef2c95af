#include "rules/plan.h"

const Message *plan_printed(const Plan *plan, const char *patterns)
{
    return output_find(plan->output, patterns);
}

const char *plan_toolkit(const Plan *plan)
{
    return toolkit_name(plan->arena, &plan->facts->toolkit);
}

Diagnostic *plan_repair(Plan *plan, Severity severity, const char *cause, const char *change)
{
    Diagnostic *repair =
        diagnostics_add(plan->arena, &plan->diagnostics, severity, plan->topic, cause);
    repair->change = change;
    return repair;
}

bool plan_guess(Plan *plan, const Message *error)
{
    if (!error || topics_find(plan->withdrawn, plan->topic->code))
        return false;
    LIST_PUSH(plan->arena, &plan->guesses, (Guess){plan->topic, error->text});
    return true;
}

bool plan_has_guess(const Plan *plan, const Topic *topic)
{
    LIST_EACH (const Guess, guess, plan->guesses)
        if (guess->topic == topic)
            return true;
    return false;
}

static Diagnostic *add_with_fix(Plan *plan, Severity severity, const char *cause, const char *fix)
{
    Diagnostic *added =
        diagnostics_add(plan->arena, &plan->diagnostics, severity, plan->topic, cause);
    added->fix = fix;
    return added;
}

Diagnostic *plan_warn(Plan *plan, const char *cause, const char *fix)
{
    return add_with_fix(plan, SEVERITY_WARNING, cause, fix);
}

Diagnostic *plan_refuse(Plan *plan, const char *cause, const char *fix)
{
    return add_with_fix(plan, SEVERITY_ERROR, cause, fix);
}

Output plan_try(Plan *plan, StrList args, const char *shim)
{
    StrList argv = {0};
    strlist_push(plan->arena, &argv, plan->facts->toolkit.nvcc);
    strlist_extend(plan->arena, &argv, args);
    LIST_EACH (const Trial, trial, plan->trials)
        if (strlist_equal(trial->argv, argv))
            return trial->output;
    if (!plan->trial.argv.count)
        plan->trial = (Trial){argv, shim};
    return (Output){0};
}

const Machine *plan_machine(Plan *plan)
{
    plan->wants_machine = !plan->facts->machine;
    return plan->facts->machine;
}

const char *plan_toolkit_advice(Plan *plan, int architecture, Version oldest, const char *otherwise)
{
    if (!plan_machine(plan))
        return otherwise;
    Machine machine = machine_asking_for(plan->arena, plan->facts->machine, architecture);
    machine.oldest = oldest;
    const char *advice = toolchain_advice(plan->arena, &machine);
    return advice ? advice : otherwise;
}

void plan_set_ccbin(Plan *plan, const char *value)
{
    CMDLINE_EACH (ccbin, &plan->line, OPTION_COMPILER_BINDIR)
        if (ccbin->next)
            cmdline_remove(plan->arena, &plan->line, ccbin);
    cmdline_set(plan->arena, &plan->line, OPTION_COMPILER_BINDIR, "-ccbin", value);
}

void plan_put_first(Plan *plan, OptionId option, const char *value)
{
    Arena *arena = plan->arena;
    CMDLINE_EACH (arg, &plan->line, option)
        if (str_equal(arg->value, value))
            return;
    StrList words = {0};
    strlist_extend(arena, &words,
                   STRS(str_format(arena, "-%s", options[option].short_name), value));
    Arg *first = plan->line.first[option];
    for (size_t i = 0; first && i < first->word_count; i++)
        strlist_push(arena, &words, first->words[i].text);
    if (first)
        cmdline_replace(arena, &plan->line, first, words);
    else
        cmdline_add(arena, &plan->line, words);
    cmdline_commit(arena, &plan->line);
}

static const char *keyed_path(const Plan *plan, const char *folder, const char *key,
                              const char *name)
{
    Arena *arena = plan->arena;
    Platform platform = plan->env.platform;
    return path_join(arena, platform, path_join(arena, platform, folder, str_hash(arena, key)),
                     name);
}

const char *plan_use_shim(Plan *plan, const char *name)
{
    strlist_add_once(plan->arena, &plan->shims, name);
    return plan_shim_path(plan, name);
}

const char *plan_shim_path(const Plan *plan, const char *name)
{
    return keyed_path(plan, plan->facts->shim_dir, assets_stamp, name);
}

const char *plan_use_script(Plan *plan, const char *name, const char *text)
{
    Asset script = {keyed_path(plan, plan->facts->shim_dir, text, name), text};
    LIST_PUSH(plan->arena, &plan->scripts, script);
    return script.path;
}

const char *plan_use_library(Plan *plan, const char *name, StrList args)
{
    Arena *arena = plan->arena;
    const Toolkit *toolkit = &plan->facts->toolkit;
    const char *key = str_format(arena, "%s\n%s\n%s %d\n%s", assets_stamp, toolkit->nvcc,
                                 version_text(arena, toolkit->version), toolkit->version.patch,
                                 str_join(arena, args, "\n"));
    key = str_replace(arena, key, plan->facts->shim_dir, ""); // assets_stamp stands for the sources
    BuiltLibrary library = {keyed_path(plan, plan->facts->library_dir, key, name),
                            .topic = plan->topic};
    strlist_extend(arena, &library.args, args);
    LIST_PUSH(arena, &plan->libraries, library);
    return library.path;
}
