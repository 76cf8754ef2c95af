#include "rules/line/line.h"

static void apply(Plan *plan)
{
    Arena *arena = plan->arena;
    if (line_is_query(plan))
        return;
    const Arg *first = NULL;
    LIST_EACH (Arg, arg, plan->line.args) {
        if (arg->kind != ARG_INPUT || *str_trim(arena, arg->value) || line_is_new_value(plan, arg))
            continue;
        cmdline_remove(arena, &plan->line, arg);
        first = first ? first : arg;
    }
    if (first)
        plan_repair(plan, SEVERITY_NOTE,
                    str_format(arena, "%s has an empty argument, which nvcc takes for a file",
                               first->words->origin->name),
                    "dropping it");
}

const Rule rule_empty_argument = {
    {"NW219", "empty-argument", "an argument is empty",
     "A quoted variable with no value, such as \"$FLAGS\", leaves an empty argument, and nvcc takes\n"
     "that for an input. nvccw drops it.\n"},
    STAGE_SPELLING,
    apply,
};
