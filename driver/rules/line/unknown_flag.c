#include "rules/line/line.h"

// The option of nvcc's that `word` differs from only in its dashes, underscores or letter case.
static const char *misspelt_option(Arena *arena, const char *word)
{
    const char *letters = str_join(arena, str_split(arena, str_until(arena, word, "="), "-_"), "");
    for (int id = OPTION_NONE + 1; id < OPTION_COUNT; id++) {
        const char *names[] = {options[id].long_name, options[id].short_name};
        for (size_t i = 0; i < COUNT_OF(names); i++)
            if (str_equal_ignoring_case(letters,
                                        str_join(arena, str_split(arena, names[i], "-_"), "")))
                return str_format(arena, "%s%s", i ? "-" : "--", names[i]);
    }
    return NULL;
}

static void apply(Plan *plan)
{
    Arena *arena = plan->arena;
    LIST_EACH (const Arg, arg, plan->line.args) {
        const char *complaint =
            arg->kind == ARG_UNKNOWN_OPTION ? line_await_nvcc_refusal(plan) : NULL;
        if (!complaint || !str_contains(complaint, str_format(arena, "'%s'", arg->value)))
            continue;
        const char *meant = misspelt_option(arena, arg->value);
        plan_refuse(plan,
                    str_format(arena,
                               "%s has no option %s, and it is no flag of a host compiler's "
                               "that nvccw knows",
                               toolkit_name(arena, &plan->facts->toolkit), arg_text(arena, arg)),
                    meant
                        ? str_format(arena, "nvcc spells it %s", meant)
                        : "if it is for the host compiler, put -Xcompiler before it; if it is for "
                          "a newer nvcc, choose that with NVCCW_TOOLKIT");
        return;
    }
}

const Rule rule_unknown_flag = {
    {"NW224", "unknown-flag", "nvcc does not know a flag, and neither does nvccw",
     "nvccw forwards only what it knows to be a host compiler's flag, because gcc gives a meaning\n"
     "to many misspellings: -use-fast-math would be its -u. Check the flag in `nvcc --help`.\n"},
    STAGE_BUILD,
    apply,
};
