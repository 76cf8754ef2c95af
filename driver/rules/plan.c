#include "rules/plan.h"

Diagnostic *plan_repair(Plan *plan, Severity severity, const char *cause, const char *change)
{
    Diagnostic *repair =
        diagnostics_add(plan->arena, &plan->diagnostics, severity, plan->topic, cause);
    repair->change = change;
    return repair;
}

Diagnostic *plan_refuse(Plan *plan, const char *cause, const char *fix)
{
    Diagnostic *error =
        diagnostics_add(plan->arena, &plan->diagnostics, SEVERITY_ERROR, plan->topic, cause);
    error->fix = fix;
    return error;
}

const char *plan_await(Plan *plan, const char *pattern)
{
    LIST_EACH (const char *, line, plan->evidence)
        if (str_matches(*line, pattern))
            return *line;
    strlist_push(plan->arena, &plan->symptoms, pattern);
    return NULL;
}

void plan_set_ccbin(Plan *plan, const char *value)
{
    Arg *last = cmdline_last(&plan->line, OPTION_COMPILER_BINDIR);
    if (!last) {
        cmdline_add(plan->arena, &plan->line, STRS("-ccbin", value));
        return;
    }
    LIST_EACH (Arg, arg, plan->line.args)
        if (arg->option == OPTION_COMPILER_BINDIR && arg != last)
            cmdline_remove(plan->arena, &plan->line, arg);
    cmdline_set_value(plan->arena, &plan->line, last, value);
}
