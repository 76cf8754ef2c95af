#include "rules/line/line.h"

static bool is_named_level(const Plan *plan, const Arg *arg)
{
    return arg->option == OPTION_OPTIMIZE && plan->env.platform == PLATFORM_POSIX &&
           str_matches_any(arg->words->text, "-Os -Oz -Og -Ofast");
}

static void apply(Plan *plan)
{
    Arena *arena = plan->arena;
    StrList bare = {0}, named = {0};
    const Arg *last = cmdline_last(&plan->line, OPTION_OPTIMIZE);
    // nvcc writes its own -O after the forwarded flags, where it would win.
    bool is_number_overridden = last && is_named_level(plan, last);
    LIST_EACH (Arg, arg, plan->line.args) {
        if (is_named_level(plan, arg)) {
            cmdline_replace(arena, &plan->line, arg,
                            STRS(line_for_compiler(arena, arg->words->text)));
            strlist_push(arena, &named, arg_text(arena, arg));
        } else if (arg->option == OPTION_OPTIMIZE && is_number_overridden) {
            cmdline_remove(arena, &plan->line, arg);
        } else if (arg->word_count == 1 && str_equal(arg->words->text, "-O")) {
            cmdline_replace(arena, &plan->line, arg, STRS("-O1"));
            strlist_push(arena, &bare, arg_text(arena, arg));
        }
    }
    line_report(plan, "nvcc needs a number after", bare, "using -O1, as gcc does");
    line_report(plan, "nvcc's -O takes only a number, unlike gcc's", named,
                "forwarding with -Xcompiler");
}

const Rule rule_optimization_level = {
    {"NW215", "optimization-level", "-O, -Os or -Ofast is spelled for gcc",
     "nvcc's -O needs a number. nvccw writes -O1 for a bare -O, and passes -Os, -Oz, -Og and -Ofast\n"
     "to the host compiler. The last level on the line wins, as with gcc. None of them changes\n"
     "device code.\n"},
    STAGE_SPELLING,
    apply,
};
