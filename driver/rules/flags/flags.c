#include "rules/flags/flags.h"
#include "cmdline/words.h"

#include <ctype.h>
#include <string.h>

bool flags_go_to_gcc(const Plan *plan)
{
    return plan->env.platform == PLATFORM_POSIX && !plan->job.is_query;
}

bool flags_reach_compiler(const Plan *plan)
{
    return cmdline_has(&plan->line, OPTION_FORWARD_UNKNOWN_TO_HOST_COMPILER) ||
           cmdline_has(&plan->line, OPTION_FORWARD_UNKNOWN_OPTS);
}

bool flags_reach_host(const Plan *plan)
{
    return flags_reach_compiler(plan) ||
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

bool flag_is_documented(const Plan *plan, const char *word)
{
    return help_entry(plan, word) != NULL;
}

bool flag_is_new_value(const Plan *plan, const Arg *arg)
{
    if (arg == plan->line.args.items || arg[-1].option != OPTION_UNKNOWN ||
        str_contains(arg[-1].value, "="))
        return false;
    const char *entry = help_entry(plan, arg[-1].value);
    return entry && strpbrk(entry, "<{");
}

static bool is_misread(const Arg *arg)
{
    const char *word = arg->words->text;
    return (arg->option == OPTION_THREADS || arg->option == OPTION_OPTIMIZE) && word[1] != '-' &&
           isalpha((unsigned char)word[2]);
}

static bool is_still_hosts(const Plan *plan, OptionId id)
{
    return options[id].is_host_flag &&
           version_compare(plan->facts->toolkit.version, options[id].since) < 0;
}

bool flag_is_foreign(const Plan *plan, const Arg *arg)
{
    return (arg->option == OPTION_UNKNOWN || is_misread(arg) ||
            is_still_hosts(plan, arg->option)) &&
           !arg->replacement && !flag_is_documented(plan, arg->words->text) &&
           !flag_is_new_value(plan, arg);
}

bool flags_may_be_foreign(const Plan *plan)
{
    CMDLINE_EACH (arg, &plan->line, OPTION_OPTIMIZE)
        if (is_misread(arg))
            return true;
    for (OptionId id = FIRST_OPTION; id < OPTION_COUNT; id++)
        if (plan->line.first[id] && is_still_hosts(plan, id))
            return true;
    return cmdline_has(&plan->line, OPTION_UNKNOWN) || cmdline_has(&plan->line, OPTION_THREADS);
}

const Message *flags_rejected_by_nvcc(const Plan *plan)
{
    return plan_printed(plan, "nvcc* fatal*Unknown option*");
}

const Message *flags_rejected_by_compiler(const Plan *plan)
{
    return plan_printed(plan, "*: error: unrecognized *\n*: error: language * not recognized*\n"
                              "*: error: unknown argument*\n*: error: unsupported option*");
}

const Message *flags_rejected_by_linker(const Plan *plan)
{
    return plan_printed(plan, "*ld*: unrecogni*\n*ld*: -f may not be used without -shared*\n"
                              "*ld*: unable to disambiguate*\n*ld*: unknown *\n"
                              "*ld*: bad -rpath option*");
}

// nvcc cuts the value at commas and removes one layer of backslashes, and a shell reads the rest.
const char *flag_for_compiler(Arena *arena, const char *word)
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
const char *flag_for_linker(Arena *arena, const char *word)
{
    if (!*word || strpbrk(word, ",\"\\`"))
        return str_format(arena, "-Xcompiler=-Xlinker %s",
                          str_after(flag_for_compiler(arena, word), "="));
    bool needs_quotes = strpbrk(word, " \t\n'#&()*;<>?[]{|}~") != NULL;
    return str_format(arena, needs_quotes ? "-Xlinker=\"%s\"" : "-Xlinker=%s", word);
}

const char *flag_take_value(Plan *plan, Arg *arg)
{
    Arg *next = cmdline_after(&plan->line, arg);
    if (!next)
        return NULL;
    cmdline_replace(plan->arena, &plan->line, next,
                    next->word_count > 1 ? STRS(next->value) : (StrList){0});
    return next->words->text;
}

void flags_report(Plan *plan, const char *fault, StrList texts, const char *change)
{
    if (texts.count)
        plan_repair(plan, SEVERITY_NOTE,
                    str_format(plan->arena, "%s %s", fault, str_summarize(plan->arena, texts)),
                    change);
}
