// Arguments that a shell or a build tool quoted wrongly.
#include "cmdline/words.h"
#include "rules/flags/flags.h"
#include "rules/flags/gcc_flags.h"

#include <string.h>

#define BLANKS " \t\r\n"

static bool is_nvcc_option(const char *word)
{
    const char *value;
    return option_find(word, &value) != OPTION_UNKNOWN;
}

// Whether the first word ends where it seems to, unlike that of "--sysroot=/my files".
static bool is_first_whole(StrList words)
{
    const GccFlag *flag = gcc_flag_find(words.items[0]);
    return words.count == 1 || words.items[1][0] == '-' || is_nvcc_option(words.items[0]) ||
           (flag && flag->takes_value);
}

// "a.o b.o" may be one file's name, and under -x so may anything.
static bool is_glued_input(Plan *plan, const Arg *arg, StrList words)
{
    if (words.items[0][0] == '-') // a blank came first
        return !str_matches_any(arg->value, NVCC_INPUTS) || is_nvcc_option(words.items[0]);
    if (!str_matches_any(words.items[0], NVCC_INPUTS " *.so.*"))
        return false;
    const char *text = str_trim(plan->arena, arg->value);
    return (!str_matches_any(arg->value, NVCC_INPUTS) && !cmdline_has(&plan->line, OPTION_X)) ||
           plan_printed(plan, str_format(plan->arena, "*%s*No such file*", text)) ||
           plan_printed(plan, str_format(plan->arena, "*not open input file*%s*", text));
}

static bool is_glued(Plan *plan, const Arg *arg, StrList words, bool is_forwarded)
{
    bool has_second_flag = words.count > 1 && words.items[1][0] == '-';
    if (arg->option == OPTION_INPUT)
        return is_glued_input(plan, arg, words);
    if (arg->option == OPTION_UNKNOWN) // a shell splits what nvcc forwards
        return is_first_whole(words) && (!is_forwarded || flags_rejected_by_compiler(plan));
    if (options[arg->option].takes_keyword)
        return has_second_flag || words.count == 1 || words.items[0][2] == '\0';
    if (arg->option == OPTION_GENERATE_CODE || arg->option == OPTION_WERROR)
        return has_second_flag;
    // "-Ia -Ib" is a folder that is not there, and "-DA -DB" a strange macro. Neither need matter.
    // "-DFLAGS=-O2 -DA" is meant as it stands.
    return options[arg->option].can_join && arg->option != OPTION_LIBRARY && has_second_flag &&
           !str_contains(words.items[0], "=-") &&
           str_matches_any(words.items[1], "-I* -D* -L* -l* -isystem*") &&
           plan_guess(plan, plan->unexplained);
}

// In "-isystem /my files", all that follows the option is its value.
static StrList rejoin_value(Arena *arena, const char *text, StrList words)
{
    const char *value;
    OptionId option = option_find(words.items[0], &value);
    if (words.count < 3 || options[option].shape != SHAPE_PATHS || value || strpbrk(text, "\"'") ||
        str_contains(text, " -"))
        return words;
    words.items[1] = str_trim(arena, str_after(text, words.items[0]));
    words.count = 2;
    return words;
}

static void split_glued_words(Plan *plan)
{
    Arena *arena = plan->arena;
    StrList texts = {0};
    if (plan->job.is_query)
        return;
    bool is_forwarded = flags_reach_host(plan);
    LIST_EACH (Arg, arg, plan->line.args) {
        const char *text = arg->words->text;
        StrList words = {0};
        if (!strpbrk(text, BLANKS) ||
            !words_from_response_file(arena, plan->env.platform, text, &words) || !words.count ||
            (words.count == 1 && strpbrk(words.items[0], BLANKS)) || // they were in quotes
            flag_is_documented(plan, arg->option == OPTION_UNKNOWN ? text : "") ||
            flag_is_new_value(plan, arg) || !is_glued(plan, arg, words, is_forwarded))
            continue;
        cmdline_replace(arena, &plan->line, arg, rejoin_value(arena, text, words));
        strlist_push(arena, &texts, str_format(arena, "'%s'", arg_text(arena, arg)));
    }
    flags_report(plan, "several words were passed as one argument in", texts,
                 "splitting at the spaces");
}

const Rule rule_glued_words = {
    {"NW218", "glued-words", "one argument holds several words",
     "A quoted variable, or a string where CMake wants a list, gives nvcc '-Xcompiler -fPIC' as\n"
     "one argument. nvccw splits it as a shell would. In CMake, write -Xcompiler=-fPIC, or put\n"
     "SHELL: before the string.\n"},
    STAGE_SPELLING,
    split_glued_words,
};

static void drop_empty_arguments(Plan *plan)
{
    Arena *arena = plan->arena;
    // CMake asks for the toolkit's folders with a command that is meant to fail.
    const char *input = cmdline_value(&plan->line, OPTION_INPUT);
    if (plan->job.is_query || (input && str_starts_with(input, "__cmake")))
        return;
    const Arg *first = NULL;
    CMDLINE_EACH (arg, &plan->line, OPTION_INPUT) {
        if (*str_trim(arena, arg->value) || flag_is_new_value(plan, arg))
            continue;
        cmdline_remove(arena, &plan->line, arg);
        first = first ? first : arg;
    }
    if (first)
        plan_repair(plan, SEVERITY_NOTE,
                    str_format(arena, "%s has an empty argument, which nvcc takes for a file",
                               first->words->origin->name),
                    "dropping it");
}

const Rule rule_empty_argument = {
    {"NW219", "empty-argument", "an argument is empty",
     "A quoted variable with no value, such as \"$FLAGS\", leaves an empty argument, and nvcc\n"
     "takes that for an input. nvccw drops it.\n"},
    STAGE_SPELLING,
    drop_empty_arguments,
};
