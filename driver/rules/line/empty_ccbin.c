#include "rules/rule.h"

static bool is_blank(Arena *arena, const char *value)
{
    return !*str_unquote(arena, str_trim(arena, value));
}

// `-ccbin $(CXX) -c k.cu`, with CXX unset, takes the next flag or source for its value.
static bool has_swallowed(const Arg *ccbin)
{
    return ccbin->word_count > 1 &&
           (ccbin->value[0] == '-' || job_language(NULL, ccbin->value) != LANGUAGE_NONE);
}

// Returns whether a -ccbin is left in force.
static bool drop_empty_flags(Plan *plan)
{
    Arena *arena = plan->arena;
    for (size_t i = plan->line.args.count; i > 0; i--) {
        Arg *arg = &plan->line.args.items[i - 1];
        if (arg->option != OPTION_COMPILER_BINDIR)
            continue;
        if (has_swallowed(arg))
            cmdline_replace(arena, &plan->line, arg, STRS(arg->value));
        else if (is_blank(arena, arg->value))
            cmdline_remove(arena, &plan->line, arg);
        else
            return true;
        plan_repair(plan, SEVERITY_NOTE,
                    str_format(arena, "%s names no compiler, as if a variable were empty",
                               arg_text(arena, arg)),
                    "dropping the -ccbin");
    }
    return false;
}

static void apply(Plan *plan)
{
    if (cmdline_has(&plan->line, OPTION_VERSION) || drop_empty_flags(plan))
        return;
    const char *variable = env_get(&plan->env, "NVCC_CCBIN");
    if (!variable || !is_blank(plan->arena, variable) || plan->job.phase == PHASE_NONE ||
        !facts_trait(plan->facts, TRAIT_READS_CCBIN_VARIABLE))
        return;
    env_set(plan->arena, &plan->env, "NVCC_CCBIN", NULL);
    plan_repair(plan, SEVERITY_NOTE, "NVCC_CCBIN is set but empty", "unsetting it");
}

const Rule rule_empty_ccbin = {
    {"NW102", "empty-ccbin", "-ccbin or NVCC_CCBIN is empty",
     "A build file wrote -ccbin with a variable that was not set, so nvcc would try to run a\n"
     "compiler with no name, or take the next argument for one. nvccw drops the flag, and the\n"
     "host compiler is chosen as if it had not been given.\n"},
    STAGE_SPELLING,
    apply,
};
