#include "rules/plan.h"

#include "base/assets.h"

enum { RECENT_SYMPTOMS = 16 };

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
    // A rule may ask once for each argument. Other repeats do no harm, and are slow to find.
    for (size_t i = plan->symptoms.count; i > 0 && i + RECENT_SYMPTOMS > plan->symptoms.count; i--)
        if (plan->symptoms.items[i - 1] == pattern)
            return NULL;
    strlist_push(plan->arena, &plan->symptoms, pattern);
    return NULL;
}

const char *plan_try(Plan *plan, StrList args)
{
    if (plan->trial_output)
        return plan->trial_output;
    strlist_push(plan->arena, &plan->trial, plan->facts->toolkit.nvcc);
    strlist_extend(plan->arena, &plan->trial, args);
    return "";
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

static const char *in_store(const Plan *plan, const char *key, const char *name)
{
    Arena *arena = plan->arena;
    Platform platform = plan->env.platform;
    const char *folder = path_join(arena, platform, plan->facts->store, str_hash(arena, key));
    return path_join(arena, platform, folder, name);
}

const char *plan_use_shim(Plan *plan, const char *name)
{
    if (!strlist_contains(plan->shims, name))
        strlist_push(plan->arena, &plan->shims, name);
    return plan_shim_path(plan, name);
}

const char *plan_shim_path(const Plan *plan, const char *name)
{
    return in_store(plan, assets_stamp, name);
}

const char *plan_use_product(Plan *plan, const char *name, StrList args)
{
    Arena *arena = plan->arena;
    const Toolkit *toolkit = &plan->facts->toolkit;
    const char *key = str_format(arena, "%s\n%s\n%s %d\n%s", assets_stamp, toolkit->nvcc,
                                 version_text(arena, toolkit->version), toolkit->version.patch,
                                 str_join(arena, args, "\n"));
    Product product = {in_store(plan, key, name), .topic = plan->topic};
    strlist_extend(arena, &product.args, args);
    LIST_PUSH(arena, &plan->products, product);
    return product.path;
}
