#include "rules/line/line.h"

static bool is_foreign_kind(Plan *plan, const char *kind)
{
    const char *quoted = str_format(plan->arena, "'%s'", kind);
    const char *entry = plan->facts->toolkit.help;
    entry = entry ? str_after(entry, "\n--Werror ") : NULL;
    if (entry)
        return !str_contains(entry, quoted);
    return plan_await(plan, str_format(plan->arena, "*%s is not defined for option 'Werror'*",
                                       quoted)) != NULL;
}

// Returns whether any kind is gcc's.
static bool sort_kinds(Plan *plan, const Arg *arg, StrList *words)
{
    Arena *arena = plan->arena;
    bool has_foreign = false;
    StrList kinds = option_values(arena, arg->option, arg->value);
    LIST_EACH (const char *, kind, kinds) {
        const char *word = str_format(arena, "-Werror=%s", *kind);
        bool is_foreign = is_foreign_kind(plan, *kind);
        strlist_push(arena, words, is_foreign ? line_for_compiler(arena, word) : word);
        has_foreign |= is_foreign;
    }
    return has_foreign;
}

static void apply(Plan *plan)
{
    Arena *arena = plan->arena;
    StrList texts = {0};
    LIST_EACH (Arg, arg, plan->line.args) {
        // Only nvcc's own -Werror has its value apart.
        if (arg->option != OPTION_WERROR || arg->word_count > 1 ||
            plan->env.platform != PLATFORM_POSIX)
            continue;
        StrList words = {0};
        if (str_equal(arg->words->text, "-Werror"))
            strlist_push(arena, &words, line_for_compiler(arena, "-Werror"));
        else if (!sort_kinds(plan, arg, &words))
            continue;
        cmdline_replace(arena, &plan->line, arg, words);
        strlist_push(arena, &texts, arg_text(arena, arg));
    }
    line_report(plan, "nvcc's -Werror takes its own kinds of warning, unlike gcc's", texts,
                "forwarding with -Xcompiler");
}

const Rule rule_warnings_as_errors = {
    {"NW216", "warnings-as-errors", "-Werror is spelled for gcc",
     "nvcc's -Werror needs one of the kinds in `nvcc --help`, and takes the next argument for it.\n"
     "nvccw passes a bare -Werror, and one with a kind of gcc's, to the host compiler. To make\n"
     "nvcc's own warnings errors too, add -Werror all-warnings.\n"},
    STAGE_SPELLING,
    apply,
};
