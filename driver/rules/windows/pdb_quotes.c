#include "cmdline/cl_flags.h"
#include "rules/line/line.h"

// The last of the inputs after `arg` that complete a pdb's path, or NULL.
static Arg *end_of_path(const Plan *plan, Arg *arg)
{
    const Arg *end = plan->line.args.items + plan->line.args.count;
    for (arg++; arg < end && arg->kind == ARG_INPUT; arg++) {
        const char *text = str_lower(plan->arena, arg->value);
        if (str_contains(str_format(plan->arena, "%s ", text), ".pdb ") &&
            !str_matches_any(text, NVCC_INPUTS))
            return arg;
        if (str_matches_any(text, NVCC_INPUTS))
            break;
    }
    return NULL;
}

static void apply(Plan *plan)
{
    Arena *arena = plan->arena;
    if (plan->env.platform != PLATFORM_WINDOWS)
        return;
    const ClFlag *flag = cl_flags_find(cl_flags_of(arena, &plan->line), "/Fd*");
    Arg *last = flag && !flag->arg->value[flag->end] ? end_of_path(plan, flag->arg) : NULL;
    if (!last)
        return;
    const char *value = flag->arg->value;
    for (Arg *piece = flag->arg + 1; piece <= last; piece++) {
        value = str_format(arena, "%s %s", value, piece->value);
        cmdline_remove(arena, &plan->line, piece);
    }
    cmdline_set_value(arena, &plan->line, flag->arg, value);
    plan_repair(plan, SEVERITY_NOTE,
                str_format(arena, "a space ends -Xcompiler in the midst of %s", flag->text),
                "joining the pieces");
}

const Rule rule_pdb_quotes = {
    {"NW312", "pdb-quotes", "a space in the path of /Fd splits -Xcompiler",
     "In -Xcompiler \"/Zi /Fd\"my dir\\vc143.pdb\" /FS\" the inner quotes end the outer ones, and nvcc\n"
     "takes the rest of the path for an input. nvccw puts the argument together again.\n"},
    STAGE_SPELLING,
    apply,
};
