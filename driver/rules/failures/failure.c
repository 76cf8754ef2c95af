#include "rules/failures/failure.h"

enum { SHELL_SIGNAL_BASE = 128, LAST_SIGNAL = 31 };

// Tools differ in their quotes, and gcc's depend on the locale.
static const char *with_plain_quotes(Arena *arena, const char *line)
{
    static const char *const quotes[] = {"\"", "`", "\u2018", "\u2019"};
    for (size_t i = 0; i < COUNT_OF(quotes); i++)
        if (str_contains(line, quotes[i]))
            line = str_replace(arena, line, quotes[i], "'");
    return line;
}

StrList failure_lines(Arena *arena, const Failure *failure)
{
    StrList lines = {0};
    LIST_EACH (const char *, line, failure->lines)
        if (!str_starts_with(*line, "#$ ")) // what -v echoes
            strlist_push(arena, &lines, with_plain_quotes(arena, *line));

    // The shell that runs nvcc's tools tells of a signal in the user's language, if at all.
    int64_t signal = failure->signal ? failure->signal : failure->status - SHELL_SIGNAL_BASE;
    if (signal > 0 && signal <= LAST_SIGNAL)
        strlist_push(arena, &lines, str_format(arena, "died due to signal %d ", (int)signal));
    return lines;
}

// Indented lines echo the user's source, which can hold any text.
static bool is_message(const char *line)
{
    return line[0] != ' ' && line[0] != '\t';
}

static bool is_error(const char *line)
{
    return is_message(line) && failure_fits(line, STRS("*: error*", "*: fatal error*"));
}

static bool is_symptom(const KnownFailure *kind, const char *line)
{
    for (size_t i = 0; i < MOST_SYMPTOMS && kind->symptoms[i]; i++)
        if (is_message(line) && str_matches(line, kind->symptoms[i]))
            return true;
    return false;
}

static StrList sequel_of(StrList lines, size_t index)
{
    StrList sequel = {lines.items + index + 1, 0, 0};
    while (index + 1 + sequel.count < lines.count && !is_error(sequel.items[sequel.count]))
        sequel.count++;
    return sequel;
}

void failure_explain(Plan *plan, const KnownFailure *kind, StrList lines)
{
    bool is_first = true;
    for (size_t i = 0; i < lines.count && !diagnostics_have_error(plan->diagnostics); i++) {
        const char *line = lines.items[i];
        if (is_symptom(kind, line) && kind->explain)
            kind->explain(plan, (Clue){line, sequel_of(lines, i), is_first});
        else if (is_symptom(kind, line))
            plan_refuse(plan, kind->cause, kind->fix);
        is_first = is_first && !is_error(line);
    }
}

const char *failure_quoted(Arena *arena, const char *line)
{
    const char *name = str_after(with_plain_quotes(arena, line), "'");
    return name ? str_until(arena, name, "'") : "";
}

const char *failure_find(StrList texts, StrList patterns)
{
    LIST_EACH (const char *, text, texts)
        LIST_EACH (const char *, pattern, patterns)
            if (str_matches(*text, *pattern))
                return *text;
    return NULL;
}

bool failure_fits(const char *text, StrList patterns)
{
    return failure_find(STRS(text), patterns) != NULL;
}

StrList failure_passed_flags(Arena *arena, const Arg *arg)
{
    if (arg->kind == ARG_UNKNOWN_OPTION) // which nvcc can be told to forward
        return str_split(arena, arg->value, "");
    bool passes = arg->option == OPTION_COMPILER_OPTIONS || arg->option == OPTION_LINKER_OPTIONS;
    return str_split(arena, passes ? arg->value : "", ", \"'");
}

const Arg *failure_passing(const Plan *plan, StrList patterns)
{
    const Arg *last = NULL;
    LIST_EACH (const Arg, arg, plan->line.args)
        if (failure_find(failure_passed_flags(plan->arena, arg), patterns))
            last = arg;
    return last;
}

Language failure_language(const Plan *plan, const Arg *arg)
{
    const Arg *forced = cmdline_last(&plan->line, OPTION_X);
    return arg->kind == ARG_INPUT ? job_language(forced ? forced->value : NULL, arg->value)
                                  : LANGUAGE_NONE;
}
