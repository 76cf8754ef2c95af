#include "rules/line/line.h"

// The name that nvcc has for a GNU, draft or shortened name of C++; NULL for any other.
static const char *standard_name(Arena *arena, const char *name)
{
    static const char *const drafts[][2] = {
        {"98", "03"}, {"0x", "11"}, {"1y", "14"}, {"1z", "17"},
        {"2a", "20"}, {"2b", "23"}, {"2c", "26"},
    };
    if (!str_matches_any(name, "c++* C++* gnu++*") && !str_is_number(name))
        return NULL;
    const char *year = str_is_number(name) ? name : str_after(name, "++");
    for (size_t i = 0; i < COUNT_OF(drafts); i++)
        if (str_equal(year, drafts[i][0]))
            year = drafts[i][1];
    const char *standard = str_format(arena, "c++%s", year);
    return str_is_number(year) && !str_equal(standard, name) ? standard : NULL;
}

static bool is_c(const char *name)
{
    return str_matches_any(name, "c1* c2* c8* c9* gnu1* gnu2* gnu8* gnu9* iso9899:*");
}

// gcc warns of a dialect for the other language, and -Werror makes that fatal.
static bool suits_sources(const Plan *plan, bool is_for_c)
{
    const Arg *forced = cmdline_last(&plan->line, OPTION_X);
    bool has_source = false;
    LIST_EACH (const Arg, arg, plan->line.args) {
        if (arg->kind != ARG_INPUT || (!forced && job_language(NULL, arg->value) == LANGUAGE_NONE))
            continue;
        if ((forced ? str_equal(forced->value, "c") : str_ends_with(arg->value, ".c")) == is_for_c)
            return true;
        has_source = true;
    }
    return !has_source;
}

static void apply(Plan *plan)
{
    Arena *arena = plan->arena;
    const char *help = plan->facts->toolkit.help;
    const Arg *last = cmdline_last(&plan->line, OPTION_STD);
    bool is_posix = plan->env.platform == PLATFORM_POSIX;
    LIST_EACH (Arg, arg, plan->line.args) {
        if (arg->option != OPTION_STD ||
            (help && str_contains(help, str_format(arena, "'%s'", arg->value))))
            continue;
        StrList words = {0};
        const char *standard = standard_name(arena, arg->value);
        if (standard)
            strlist_push(arena, &words, str_format(arena, "-std=%s", standard));
        // nvcc gives gcc the strict dialect first, so this one wins.
        bool is_for_c = is_posix && is_c(arg->value);
        bool is_gnu = is_posix && standard && *arg->value == 'g' && arg == last;
        if ((is_for_c || is_gnu) && suits_sources(plan, is_for_c))
            strlist_push(arena, &words,
                         line_for_compiler(arena, str_format(arena, "-std=%s", arg->value)));
        if (!words.count && !is_for_c)
            continue;
        cmdline_replace(arena, &plan->line, arg, words);
        plan_repair(plan, SEVERITY_NOTE,
                    str_format(arena, "nvcc does not know the dialect in %s", arg_text(arena, arg)),
                    words.count ? str_format(arena, "using %s", str_join(arena, words, " "))
                                : "dropping it, since no source is C");
    }
}

const Rule rule_dialect_name = {
    {"NW217", "dialect-name", "-std has a GNU, draft or C name",
     "nvcc knows only names such as c++17. nvccw writes that for a draft name such as c++1z. For\n"
     "gnu++17 it also gives the GNU name to the host compiler, which keeps its extensions. A\n"
     "dialect of C goes to the host compiler alone.\n"},
    STAGE_SPELLING,
    apply,
};
