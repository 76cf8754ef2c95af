#include "rules/line/line.h"

#include <string.h>

static const char *letters_of(Arena *arena, const char *name)
{
    return str_join(arena, str_split(arena, name, "-_"), "");
}

// nvcc's spelling of the option that `name` differs from only in its dashes and underscores.
static const char *proper_name(Arena *arena, const char *name)
{
    const char *letters = str_replace(arena, letters_of(arena, name), "maxreg", "maxrreg");
    for (int id = OPTION_NONE + 1; id < OPTION_COUNT && strlen(letters) > 1; id++) {
        const char *names[] = {options[id].long_name, options[id].short_name};
        for (size_t i = 0; i < COUNT_OF(names); i++)
            if (*names[i] == *letters && str_equal(letters, letters_of(arena, names[i])))
                return str_format(arena, "%s%s", i ? "-" : "--", names[i]);
    }
    return NULL;
}

// gcc takes some of these when nvcc forwards them, such as --include and -use-fast-math, its -u.
static bool is_fatal(Plan *plan, const Arg *arg)
{
    return arg->kind != ARG_UNKNOWN_OPTION || !line_passes_unknown(plan) ||
           line_await_compiler_refusal(plan) || line_await_linker_refusal(plan) ||
           plan_await(plan, "nvcc* fatal*");
}

static void apply(Plan *plan)
{
    Arena *arena = plan->arena;
    StrList texts = {0}, spellings = {0};
    if (plan->job.phase == PHASE_NONE) // build tools tell compilers apart by -version and -help
        return;
    LIST_EACH (Arg, arg, plan->line.args) {
        if (!line_is_foreign(plan, arg))
            continue;
        const char *word = arg->words->text, *name = str_until(arena, word, "=");
        const char *proper = proper_name(arena, name);
        if (!proper || str_equal(proper, name) || str_matches_any(proper, "--version --help") ||
            !is_fatal(plan, arg))
            continue;
        cmdline_replace(arena, &plan->line, arg,
                        STRS(str_format(arena, "%s%s", proper, word + strlen(name))));
        strlist_push(arena, &texts, arg_text(arena, arg));
        strlist_push(arena, &spellings, proper);
    }
    line_report(plan, "nvcc has another spelling for", texts,
                str_format(arena, "using %s", line_listed(arena, spellings)));
}

const Rule rule_misspelt_flag = {
    {"NW225", "misspelt-flag", "an option of nvcc's has the wrong dashes or underscores",
     "Most options have a short name after one dash and a long one after two, and nvcc takes no\n"
     "other mixture. nvccw respells such as --gencode, --rdc=true, -ptxas-options and\n"
     "--use-fast-math, and supplies the second r of -maxrregcount.\n"},
    STAGE_SPELLING,
    apply,
};
