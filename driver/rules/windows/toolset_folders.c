// Headers and libraries of another toolset than the one that compiles.
#include "cmdline/host_flags.h"
#include "rules/rule.h"

#include <string.h>

// The value with each folder moved to the chosen toolset; NULL if none has to be.
static const char *moved_value(const Plan *plan, const Arg *arg)
{
    Arena *arena = plan->arena;
    StrList paths = option_values(arena, arg->option, arg->value);
    bool has_moved = false;
    LIST_EACH (const char *, path, paths) {
        const char *moved = toolset_move_path(arena, &plan->facts->host.choice->toolset, *path);
        has_moved |= moved != NULL;
        *path = moved ? moved : *path;
        if (strchr(*path, ','))
            *path = str_format(arena, "\"%s\"", *path);
    }
    return has_moved ? str_join(arena, paths, ",") : NULL;
}

// A command that keeps its compiler may work with the other folders, so it must fail first.
static bool may_move(Plan *plan, StrList *texts, const char *text)
{
    if (plan->facts->host.msvc.fault == MSVC_USABLE && !plan_guess(plan, plan->unexplained))
        return false;
    strlist_add_once(plan->arena, texts, text);
    return true;
}

// nvcc cannot pass a path with a space in these. The toolset's own are in INCLUDE and LIB.
static void drop_forwarded_folders(Plan *plan, StrList *texts)
{
    Arena *arena = plan->arena;
    HostFlags flags = host_flags_with_linker(arena, &plan->line);
    for (size_t i = flags.count; i > 0; i--) {
        const HostFlag *flag = &flags.items[i - 1];
        if (!str_matches_any(str_lower(arena, flag->text), "/i* /external:i* /libpath:*") ||
            !toolset_move_path(arena, &plan->facts->host.choice->toolset, flag->text) ||
            !may_move(plan, texts, flag->text))
            continue;
        host_flags_replace(arena, &plan->line, flag, "");
        cmdline_commit(arena, &plan->line);
        flags = host_flags_with_linker(arena, &plan->line);
    }
}

static void move_toolset_folders(Plan *plan)
{
    static const OptionId folders[] = {OPTION_INCLUDE_PATH, OPTION_SYSTEM_INCLUDE,
                                       OPTION_LIBRARY_PATH};
    Arena *arena = plan->arena;
    const Compiler *choice = plan->facts->host.choice;
    StrList texts = {0};
    if (!choice || !choice->toolset.home)
        return;
    drop_forwarded_folders(plan, &texts);
    for (size_t i = 0; i < COUNT_OF(folders); i++)
        CMDLINE_EACH (arg, &plan->line, folders[i]) {
            const char *value = moved_value(plan, arg);
            if (value && may_move(plan, &texts, arg->value))
                cmdline_set_value(arena, &plan->line, arg, value);
        }
    if (texts.count)
        plan_repair(plan, SEVERITY_NOTE,
                    str_format(arena, "the command names folders of another toolset, such as %s",
                               texts.items[0]),
                    str_format(arena, "using those of %s", compiler_title(arena, choice)));
}

const Rule rule_toolset_folders = {
    {"NW308", "toolset-folders", "the command names the headers or libraries of another toolset",
     "setuptools and PyTorch put the default toolset's folders on the command, with -I and -L.\n"
     "A compiler cannot use a newer toolset's STL, so when nvccw or -ccbin chooses another\n"
     "compiler, nvccw names that compiler's own folders in their place.\n"},
    STAGE_BUILD,
    move_toolset_folders,
};
