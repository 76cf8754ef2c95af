#include "rules/compat/removed.h"

const char *removed_await(Plan *plan, StrList patterns, StrList names)
{
    LIST_EACH (const char *, name, names)
        LIST_EACH (const char *, pattern, patterns)
            if (plan_await(plan, str_replace(plan->arena, *pattern, "@", *name)))
                return *name;
    return NULL;
}

const char *removed_await_header(Plan *plan, StrList names)
{
    return removed_await(plan, STRS("*: @: *", "*'@' file not found*", "*C1083*'@'*"), names);
}

void removed_report(Plan *plan, Severity severity, const char *what, const char *change)
{
    const char *toolkit = toolkit_name(plan->arena, &plan->facts->toolkit);
    plan_repair(plan, severity, str_format(plan->arena, "%s no longer has %s", toolkit, what),
                change);
}

const char *removed_include_folder(Plan *plan)
{
    const char *header = plan->facts->toolkit.host_config; // include/crt/host_config.h
    Platform platform = plan->env.platform;
    return header ? path_parent(plan->arena, platform, path_parent(plan->arena, platform, header))
                  : NULL;
}

// Gives an option that may be repeated a new first value.
static void put_first(Plan *plan, OptionId option, const char *spelling, const char *value)
{
    Arena *arena = plan->arena;
    StrList words = {0};
    strlist_extend(arena, &words, STRS(spelling, value));
    Arg *first = NULL;
    LIST_EACH (Arg, arg, plan->line.args) {
        if (arg->option == option && str_equal(arg->value, value))
            return;
        if (arg->option == option && !first)
            first = arg;
    }
    for (size_t i = 0; first && i < first->word_count; i++)
        strlist_push(arena, &words, first->words[i].text);
    if (first)
        cmdline_replace(arena, &plan->line, first, words);
    else
        cmdline_add(arena, &plan->line, words);
    cmdline_commit(arena, &plan->line);
}

void removed_use_overlay(Plan *plan)
{
    // cl.exe has no #include_next, so the overlay asks it for <include/NAME>.
    const char *real = removed_include_folder(plan);
    if (plan->env.platform == PLATFORM_WINDOWS && real)
        put_first(plan, OPTION_SYSTEM_INCLUDE, "-isystem",
                  path_parent(plan->arena, PLATFORM_WINDOWS, real));
    put_first(plan, OPTION_INCLUDE_PATH, "-I", plan_use_shim(plan, "compat/root/include"));
}

void removed_use_header(Plan *plan, const char *name)
{
    Arg *dialect = cmdline_last(&plan->line, OPTION_STD);
    if (dialect && str_equal(dialect->value, "c++03")) {
        cmdline_set_value(plan->arena, &plan->line, dialect, "c++11");
        cmdline_commit(plan->arena, &plan->line);
        plan_repair(plan, SEVERITY_NOTE, "the headers that restore removed API need C++11",
                    "using -std=c++11");
    }
    const char *header =
        path_join(plan->arena, plan->env.platform, plan_use_shim(plan, "compat"), name);
    put_first(plan, OPTION_PRE_INCLUDE, "-include", header);
}
