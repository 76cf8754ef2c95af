// Options that nvcc and gcc both have, written as gcc takes them.
#include "rules/flags/flags.h"

#include <string.h>

static OptionId find_joined(const char *word)
{
    for (OptionId id = FIRST_OPTION; id < OPTION_COUNT; id++)
        if (options[id].gcc_joined && str_matches_any(word, options[id].gcc_joined))
            return id;
    return OPTION_UNKNOWN;
}

static void separate_values(Plan *plan)
{
    Arena *arena = plan->arena;
    StrList texts = {0};
    if (plan->job.is_query || flags_reach_host(plan))
        return;
    CMDLINE_EACH (arg, &plan->line, OPTION_UNKNOWN) {
        OptionId option = find_joined(arg->value);
        if (option == OPTION_UNKNOWN || !flag_is_foreign(plan, arg))
            continue;
        const char *name = str_format(arena, "-%s", options[option].short_name);
        const char *value = arg->value + strlen(name);
        cmdline_replace(arena, &plan->line, arg, *value ? STRS(name, value) : STRS(name));
        strlist_push(arena, &texts, arg_text(arena, arg));
    }
    flags_report(plan, "nvcc does not take gcc's spelling", texts,
                 "writing nvcc's own option, with its value as a separate argument");
}

const Rule rule_joined_value = {
    {"NW214", "joined-value", "a value is attached to its option's name",
     "gcc takes -isystemDIR, -includeFILE, -MFfile and -oFILE. nvcc has the same options, but\n"
     "needs a space or = before the value, which nvccw supplies. gcc's -MQ becomes -MT.\n"},
    STAGE_SPELLING,
    separate_values,
};

static bool is_named_level(const Plan *plan, const Arg *arg)
{
    return plan->env.platform == PLATFORM_POSIX &&
           str_matches_any(arg->words->text, "-Os -Oz -Og -Ofast");
}

static void respell_optimization(Plan *plan)
{
    Arena *arena = plan->arena;
    StrList bare = {0}, named = {0};
    const Arg *last = cmdline_last(&plan->line, OPTION_OPTIMIZE);
    // nvcc writes its own -O after the forwarded flags, where it would win.
    bool is_number_overridden = last && is_named_level(plan, last);
    CMDLINE_EACH (arg, &plan->line, OPTION_OPTIMIZE) {
        if (is_named_level(plan, arg)) {
            cmdline_replace(arena, &plan->line, arg,
                            STRS(flag_for_compiler(arena, arg->words->text)));
            strlist_push(arena, &named, arg_text(arena, arg));
        } else if (is_number_overridden) {
            cmdline_remove(arena, &plan->line, arg);
        } else if (arg->word_count == 1 && str_equal(arg->words->text, "-O")) {
            cmdline_replace(arena, &plan->line, arg, STRS("-O1"));
            strlist_push(arena, &bare, arg_text(arena, arg));
        }
    }
    flags_report(plan, "nvcc needs a number after", bare, "using -O1, as gcc does");
    flags_report(plan, "nvcc's -O takes only a number, unlike gcc's", named,
                 "forwarding with -Xcompiler");
}

const Rule rule_optimization_level = {
    {"NW215", "optimization-level", "-O, -Os or -Ofast is spelled for gcc",
     "nvcc's -O needs a number. nvccw writes -O1 for a bare -O, and passes -Os, -Oz, -Og and\n"
     "-Ofast to the host compiler. The last level in the command wins, as with gcc. None of\n"
     "them changes device code.\n"},
    STAGE_SPELLING,
    respell_optimization,
};

static bool is_foreign_kind(Plan *plan, const char *kind)
{
    const char *quoted = str_format(plan->arena, "'%s'", kind);
    const char *entry = plan->facts->toolkit.help;
    entry = entry ? str_after(entry, "\n--Werror ") : NULL;
    if (entry)
        return !str_contains(entry, quoted);
    return plan_printed(plan, str_format(plan->arena, "*%s is not defined for option 'Werror'*",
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
        strlist_push(arena, words, is_foreign ? flag_for_compiler(arena, word) : word);
        has_foreign |= is_foreign;
    }
    return has_foreign;
}

static void forward_werror(Plan *plan)
{
    Arena *arena = plan->arena;
    StrList texts = {0};
    CMDLINE_EACH (arg, &plan->line, OPTION_WERROR) {
        // Only nvcc's own -Werror has its value apart.
        if (arg->word_count > 1 || plan->env.platform != PLATFORM_POSIX)
            continue;
        StrList words = {0};
        if (str_equal(arg->words->text, "-Werror"))
            strlist_push(arena, &words, flag_for_compiler(arena, "-Werror"));
        else if (!sort_kinds(plan, arg, &words))
            continue;
        cmdline_replace(arena, &plan->line, arg, words);
        strlist_push(arena, &texts, arg_text(arena, arg));
    }
    flags_report(plan, "nvcc's -Werror takes its own kinds of warning, unlike gcc's", texts,
                 "forwarding with -Xcompiler");
}

const Rule rule_warnings_as_errors = {
    {"NW216", "warnings-as-errors", "-Werror is spelled for gcc",
     "nvcc's -Werror needs one of the kinds in `nvcc --help`, and takes the next argument for it.\n"
     "nvccw passes a bare -Werror, and one with a kind of gcc's, to the host compiler. To make\n"
     "nvcc's own warnings errors too, add -Werror all-warnings.\n"},
    STAGE_SPELLING,
    forward_werror,
};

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
    CMDLINE_EACH (arg, &plan->line, OPTION_INPUT) {
        if (job_language(&plan->line, arg) == LANGUAGE_NONE)
            continue;
        if ((forced ? str_equal(forced->value, "c") : str_ends_with(arg->value, ".c")) == is_for_c)
            return true;
        has_source = true;
    }
    return !has_source;
}

static void respell_dialect(Plan *plan)
{
    Arena *arena = plan->arena;
    const char *help = plan->facts->toolkit.help;
    const Arg *last = cmdline_last(&plan->line, OPTION_STD);
    bool is_posix = plan->env.platform == PLATFORM_POSIX;
    CMDLINE_EACH (arg, &plan->line, OPTION_STD) {
        if (help && str_contains(help, str_format(arena, "'%s'", arg->value)))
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
                         flag_for_compiler(arena, str_format(arena, "-std=%s", arg->value)));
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
    respell_dialect,
};
