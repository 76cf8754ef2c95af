#include "rules/line/line.h"

// -f and -m alone, -fini and -melf_x86_64 are the linker's own.
static bool is_for_compiler(const char *word)
{
    return str_matches_any(word, "-pthread* -f* -W* -m32 -m64 -m*=* -rdynamic -static-lib* "
                                 "--coverage -std=* -pipe") &&
           !str_matches_any(word, "-f -fini* -Wl");
}

static void apply(Plan *plan)
{
    Arena *arena = plan->arena;
    StrList texts = {0};
    if (plan->job.phase != PHASE_LINK || !line_is_for_gcc(plan))
        return;
    LIST_EACH (Arg, arg, plan->line.args) {
        if (arg->option != OPTION_LINKER_OPTIONS)
            continue;
        StrList pieces = option_values(arena, arg->option, arg->value), words = {0};
        bool is_misplaced = false;
        LIST_EACH (const char *, piece, pieces) {
            bool moves = is_for_compiler(*piece), is_prefix = str_equal(*piece, "-Wl");
            is_misplaced |= moves || is_prefix;
            if (!is_prefix)
                strlist_extend(arena, &words, STRS(moves ? "-Xcompiler" : "-Xlinker", *piece));
        }
        if (!is_misplaced)
            continue;
        if (!line_await_linker_refusal(plan)) // each linker ignores a few of these
            return;
        cmdline_replace(arena, &plan->line, arg, words);
        strlist_push(arena, &texts, arg_text(arena, arg));
    }
    line_report(plan, "the linker does not take the compiler's flags in", texts,
                "giving each program its own");
}

const Rule rule_misplaced_flag = {
    {"NW212", "misplaced-flag", "-Xlinker carries a flag that only gcc knows",
     "-Xlinker goes straight to the linker, which knows neither -pthread, -fopenmp nor -Wl. Once\n"
     "the linker has refused an option, nvccw moves such flags to -Xcompiler and removes the -Wl.\n"},
    STAGE_SPELLING,
    apply,
};
