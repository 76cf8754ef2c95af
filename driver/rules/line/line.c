#include "rules/line/line.h"

#include "cmdline/words.h"

#include <ctype.h>
#include <string.h>

bool line_is_query(const Plan *plan)
{
    const Cmdline *line = &plan->line;
    return cmdline_has(line, OPTION_VERSION) || cmdline_has(line, OPTION_HELP) ||
           cmdline_has(line, OPTION_LIST_GPU_ARCH) || cmdline_has(line, OPTION_LIST_GPU_CODE);
}

bool line_is_for_gcc(const Plan *plan)
{
    return plan->env.platform == PLATFORM_POSIX && !line_is_query(plan);
}

bool line_forwards_unknown(const Plan *plan)
{
    return cmdline_has(&plan->line, OPTION_FORWARD_UNKNOWN_TO_HOST_COMPILER) ||
           cmdline_has(&plan->line, OPTION_FORWARD_UNKNOWN_OPTS);
}

bool line_passes_unknown(const Plan *plan)
{
    return line_forwards_unknown(plan) ||
           cmdline_has(&plan->line, OPTION_FORWARD_UNKNOWN_TO_HOST_LINKER);
}

// An entry's first line is "--name <value>   (-short)". NULL if there is none.
static const char *help_entry(const Plan *plan, const char *word)
{
    Arena *arena = plan->arena;
    const Toolkit *toolkit = &plan->facts->toolkit;
    const char *name = str_until(arena, word, "=");
    if (str_starts_with(name, "--"))
        return toolkit_help_entry(arena, toolkit, name + 2);
    const char *end =
        toolkit->help ? strstr(toolkit->help, str_format(arena, " (%s)", name)) : NULL;
    if (!end)
        return NULL;
    const char *start = end;
    while (start > toolkit->help && start[-1] != '\n')
        start--;
    if (!str_starts_with(start, "--"))
        return NULL;
    start += strcspn(start, " ");
    return str_slice(arena, start, (size_t)(end - start));
}

bool line_is_documented(const Plan *plan, const char *word)
{
    return help_entry(plan, word) != NULL;
}

bool line_is_new_value(const Plan *plan, const Arg *arg)
{
    if (arg == plan->line.args.items || arg[-1].kind != ARG_UNKNOWN_OPTION ||
        str_contains(arg[-1].value, "="))
        return false;
    const char *entry = help_entry(plan, arg[-1].value);
    return entry && strpbrk(entry, "<{");
}

bool line_is_foreign(const Plan *plan, const Arg *arg)
{
    bool is_misread = (arg->option == OPTION_THREADS || arg->option == OPTION_OPTIMIZE) &&
                      isalpha((unsigned char)arg->words->text[2]) && arg->words->text[1] != '-';
    return (arg->kind == ARG_UNKNOWN_OPTION || is_misread) && !arg->replacement &&
           !line_is_documented(plan, arg->words->text) && !line_is_new_value(plan, arg);
}

static const char *await_any(Plan *plan, StrList patterns)
{
    const char *found = NULL;
    for (size_t i = 0; i < patterns.count && !found; i++)
        found = plan_await(plan, patterns.items[i]);
    return found;
}

const char *line_await_nvcc_refusal(Plan *plan)
{
    return plan_await(plan, "nvcc* fatal*Unknown option*");
}

const char *line_await_compiler_refusal(Plan *plan)
{
    return await_any(plan, STRS("*: error: unrecognized *", "*: error: language * not recognized*",
                                "*: error: unknown argument*", "*: error: unsupported option*"));
}

const char *line_await_linker_refusal(Plan *plan)
{
    return await_any(plan, STRS("*ld*: unrecogni*", "*ld*: -f may not be used without -shared*",
                                "*ld*: unable to disambiguate*", "*ld*: unknown *",
                                "*ld*: bad -rpath option*"));
}

// nvcc cuts the value at commas and removes one layer of backslashes, and a shell reads the rest.
const char *line_for_compiler(Arena *arena, const char *word)
{
    Buffer argument = {0};
    buffer_add_text(arena, &argument, "-Xcompiler=");
    for (const char *at = word_for_shell(arena, PLATFORM_POSIX, word); *at; at++) {
        if (strchr(",\"\\", *at))
            buffer_add_char(arena, &argument, '\\');
        buffer_add_char(arena, &argument, *at);
    }
    return buffer_text(&argument);
}

// -Xlinker protects a $ from the shell, and has no escapes. What double quotes cannot carry goes
// by way of the compiler, which puts it ahead of the inputs.
const char *line_for_linker(Arena *arena, const char *word)
{
    if (!*word || strpbrk(word, ",\"\\`"))
        return str_format(arena, "-Xcompiler=-Xlinker %s",
                          str_after(line_for_compiler(arena, word), "="));
    bool needs_quotes = strpbrk(word, " \t\n'#&()*;<>?[]{|}~") != NULL;
    return str_format(arena, needs_quotes ? "-Xlinker=\"%s\"" : "-Xlinker=%s", word);
}

const char *line_take_value(Plan *plan, Arg *arg)
{
    Arg *next = arg + 1;
    if (next == plan->line.args.items + plan->line.args.count)
        return NULL;
    cmdline_replace(plan->arena, &plan->line, next,
                    next->word_count > 1 ? STRS(next->value) : (StrList){0});
    return next->words->text;
}

const char *line_listed(Arena *arena, StrList texts)
{
    enum { MOST_LISTED = 8 };
    size_t more = texts.count > MOST_LISTED ? texts.count - MOST_LISTED : 0;
    texts.count -= more;
    const char *text = str_join(arena, texts, ", ");
    return more ? str_format(arena, "%s and %zu more", text, more) : text;
}

void line_report(Plan *plan, const char *fault, StrList texts, const char *change)
{
    if (texts.count)
        plan_repair(plan, SEVERITY_NOTE,
                    str_format(plan->arena, "%s %s", fault, line_listed(plan->arena, texts)),
                    change);
}
