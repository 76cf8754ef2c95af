#include "rules/line/line.h"

static void apply(Plan *plan)
{
    Arena *arena = plan->arena;
    LIST_EACH (const Arg, arg, plan->line.args) {
        const char *complaint =
            arg->kind == ARG_UNKNOWN_OPTION ? line_await_nvcc_refusal(plan) : NULL;
        if (!complaint || !str_contains(complaint, str_format(arena, "'%s'", arg->value)))
            continue;
        plan_refuse(plan,
                    str_format(arena,
                               "%s has no option %s, and it is no flag of a host compiler's "
                               "that nvccw knows",
                               toolkit_name(arena, &plan->facts->toolkit), arg_text(arena, arg)),
                    "if it is for the host compiler, put -Xcompiler before it; if it is for "
                    "a newer nvcc, choose that with NVCCW_TOOLKIT");
        return;
    }
}

const Rule rule_unknown_flag = {
    {"NW224", "unknown-flag", "nvcc does not know a flag, and neither does nvccw",
     "nvccw forwards only what it knows to be a host compiler's flag, because gcc gives a meaning\n"
     "to many misspellings: -use_fast_maths would be its -u. Check the flag in `nvcc --help`.\n"},
    STAGE_BUILD,
    apply,
};
