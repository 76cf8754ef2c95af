#include "rules/rule.h"

#include "rules/failures/failure.h"

#define RULE(name) extern const Rule rule_##name;
#include "rules/rules.def"
#undef RULE

const Rule *const rules[] = {
#define RULE(name) &rule_##name,
#include "rules/rules.def"
#undef RULE
    NULL,
};

const Rule *rules_find(const char *name)
{
    const Rule *const *rule = rules;
    while (*rule && !topic_is_called(&(*rule)->topic, name))
        rule++;
    return *rule;
}

Topics rules_topics(Arena *arena)
{
    Topics all = {0};
    for (const Rule *const *rule = rules; *rule; rule++)
        LIST_PUSH(arena, &all, &(*rule)->topic);
    for (const KnownFailure *kind = known_failures; kind->topic.code; kind++)
        LIST_PUSH(arena, &all, &kind->topic);
    return all;
}

static bool is_skipped(const Topic *topic, StrList skipped)
{
    LIST_EACH (const char *, name, skipped)
        if (topic_is_called(topic, *name))
            return true;
    return false;
}

static void explain_failure(Plan *plan, StrList skipped)
{
    StrList lines = failure_lines(plan->arena, &plan->failure);
    for (const KnownFailure *kind = known_failures; kind->topic.code; kind++) {
        plan->topic = &kind->topic;
        if (!is_skipped(&kind->topic, skipped))
            failure_explain(plan, kind, lines);
    }
}

void rules_apply(Plan *plan, Stage stage, StrList skipped)
{
    plan->job = job_of(&plan->line);
    for (const Rule *const *each = rules; *each; each++) {
        const Rule *rule = *each;
        if (rule->stage != stage || is_skipped(&rule->topic, skipped))
            continue;
        plan->topic = &rule->topic;
        rule->apply(plan);
        if (plan->line.has_pending_edits) {
            cmdline_commit(plan->arena, &plan->line);
            plan->job = job_of(&plan->line);
        }
        if (plan->line.obscurity || diagnostics_have_error(plan->diagnostics))
            return;
    }
    if (stage == STAGE_FAILURE)
        explain_failure(plan, skipped);
}

void rules_forbid_repairs(Plan *plan, const char *excuse)
{
    Diagnostics kept = {0};
    LIST_EACH (Diagnostic, diagnostic, plan->diagnostics) {
        if (diagnostic->change && diagnostic->severity == SEVERITY_DETAIL)
            continue;
        if (diagnostic->change) {
            diagnostic->severity = SEVERITY_ERROR;
            diagnostic->fix = str_format(plan->arena, "%s, %s", diagnostic->change, excuse);
            diagnostic->change = NULL;
        }
        LIST_PUSH(plan->arena, &kept, *diagnostic);
    }
    plan->diagnostics = kept;
}
