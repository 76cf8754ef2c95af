#include "rules/rule.h"

#include "rules/cublas/cublas.h"
#include "rules/permanent_fix.h"

static const Rule *const rules[] = {
#define RULE(name) &rule_##name,
#include "rules/rules.def"
#undef RULE
};

Topics rules_topics(Arena *arena)
{
    Topics all = {0};
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        LIST_PUSH(arena, &all, &rules[i]->topic);
    return all;
}

bool rule_is_skipped(const Rule *rule, StrList skipped)
{
    LIST_EACH (const char *, name, skipped)
        if (topic_is_called(&rule->topic, *name))
            return true;
    return false;
}

const char *symptom_text(const Plan *plan, const char *text, const char *name)
{
    text = str_replace(plan->arena, text, "$TOOLKIT", plan_toolkit(plan));
    return str_replace(plan->arena, text, "@", name);
}

static bool complains_of(const Plan *plan, const Symptom *symptom, const Message *message,
                         const char *name)
{
    return str_contains(message->text, name) &&
           message_matches(message, str_replace(plan->arena, symptom->patterns, "@", name));
}

StrList symptom_names(const Plan *plan, const Symptom *symptom)
{
    StrList names = str_split(plan->arena, symptom->names ? symptom->names : "", " "), found = {0};
    LIST_EACH (const Message, message, plan->output)
        LIST_EACH (const char *, name, names)
            if (complains_of(plan, symptom, message, *name))
                strlist_add_once(plan->arena, &found, *name);
    return found;
}

static void refuse(Plan *plan, Match match)
{
    const char *names = str_join(plan->arena, symptom_names(plan, match.symptom), ", ");
    plan_refuse(plan, symptom_text(plan, match.symptom->cause, names), match.symptom->remedy);
}

static void check_symptom(Plan *plan, const Symptom *symptom)
{
    if (symptom->applies && !symptom->applies(plan))
        return;
    StrList names = symptom_names(plan, symptom);
    size_t diagnostics_before = plan->diagnostics.count;
    LIST_EACH (const Message, message, plan->output) {
        bool is_shown = !symptom->names && message_matches(message, symptom->patterns);
        LIST_EACH (const char *, name, names)
            is_shown |= complains_of(plan, symptom, message, *name);
        if (is_shown && (!symptom->code || str_matches(message->code, symptom->code)))
            (symptom->handle ? symptom->handle : refuse)(plan,
                                                         (Match){symptom, message, message->text});
        if (plan->diagnostics.count > diagnostics_before)
            return;
    }
}

static bool has_refused(const Plan *plan)
{
    return diagnostics_have_error(plan->diagnostics);
}

static void apply_rule(Plan *plan, const Rule *rule)
{
    Cmdline before = plan->line;
    size_t diagnostics_before = plan->diagnostics.count;
    plan->topic = &rule->topic;
    if (rule->apply)
        rule->apply(plan);
    const Symptom *symptom = plan->output.count ? rule->symptoms : NULL;
    for (; symptom && symptom->patterns && !has_refused(plan); symptom++)
        check_symptom(plan, symptom);
    cmdline_commit(plan->arena, &plan->line);
    if (plan->line.args.items == before.args.items)
        return;
    plan->job = job_of(&plan->line);
    const char *fix = plan->line.parse_error ? NULL : permanent_fix_of_edit(plan, &before);
    for (size_t i = diagnostics_before; i < plan->diagnostics.count; i++) {
        Diagnostic *repair = &plan->diagnostics.items[i];
        if (repair->change && !repair->permanent_fix)
            repair->permanent_fix = fix;
    }
}

void rules_apply(Plan *plan, Stage stage, StrList skipped)
{
    plan->job = job_of(&plan->line);
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        bool is_due = rules[i]->stage == stage || (stage == STAGE_HOST && rules[i]->serves_host);
        if (!is_due || rule_is_skipped(rules[i], skipped))
            continue;
        apply_rule(plan, rules[i]);
        if (has_refused(plan) || (plan->line.parse_error && stage != STAGE_ADVICE))
            return;
    }
}

void rules_advise(Plan *plan, StrList skipped)
{
    enum { LAST_SIGNAL = 31 };
    // The shell that runs nvcc's tools may not report a signal at all, except in its status.
    int64_t signal = plan->exit_status - SHELL_SIGNAL_BASE;
    Output output = {0};
    output_extend(plan->arena, &output, plan->output);
    if (signal > 0 && signal <= LAST_SIGNAL)
        LIST_PUSH(plan->arena, &output,
                  (Message){MESSAGE_OTHER,
                            str_format(plan->arena, "died due to signal %d ", (int)signal), "",
                            ""});
    plan->output = output;
    plan->diagnostics = (Diagnostics){0};
    rules_apply(plan, STAGE_ADVICE, skipped);
}

Output rules_doubts(Arena *arena, Output output)
{
    Output doubts = {0};
    LIST_EACH (const Message, message, output)
        if (cublas_warns_of_dropped_call(message))
            LIST_PUSH(arena, &doubts, *message);
    return doubts;
}

Diagnostics repairs_as_errors(const Plan *plan, Diagnostics diagnostics, const char *reason)
{
    Arena *arena = plan->arena;
    Diagnostics result = {0};
    LIST_EACH (const Diagnostic, each, diagnostics) {
        Diagnostic diagnostic = *each;
        if (each->change && each->severity == SEVERITY_DETAIL)
            continue;
        if (each->change) {
            diagnostic.severity = SEVERITY_ERROR;
            const char *fix = str_format(arena, "this can be repaired by %s", each->change);
            if (each->permanent_fix)
                fix = str_format(arena, "%s (nvccw would repair it by %s)", each->permanent_fix,
                                 each->change);
            diagnostic.fix =
                str_format(arena, "%s%s. %s",
                           plan_has_guess(plan, each->topic) ? "if this caused the errors, " : "",
                           fix, reason);
            diagnostic.change = NULL;
        }
        LIST_PUSH(arena, &result, diagnostic);
    }
    return result;
}
