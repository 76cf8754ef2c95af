// Gives nvcc the chosen toolset's compiler and variables.
#include "rules/host/host.h"

#include <string.h>

// cmd.exe ignores a variable of over 8,191 characters, and nvcc adds to PATH too. The toolset is at
// its start, so the last folders are dropped, except Windows' own.
static void shorten_path(Plan *plan)
{
    enum { LONGEST = 7600, KEPT = 7000 };
    Arena *arena = plan->arena;
    if (strlen(env_get(&plan->env, "PATH")) <= LONGEST)
        return;
    StrList all = env_path(arena, &plan->env), kept = {0};
    size_t length = 0;
    LIST_EACH (const char *, folder, all) {
        bool is_needed = length < KEPT || str_matches(str_lower(arena, *folder), "*:\\windows*");
        if (!is_needed || strlist_contains(kept, *folder))
            continue;
        strlist_push(arena, &kept, *folder);
        length += strlen(*folder) + 1;
    }
    env_set(arena, &plan->env, "PATH", str_join(arena, kept, ";"));
}

bool msvc_enter(Plan *plan)
{
    Arena *arena = plan->arena;
    const Msvc *msvc = &plan->facts->host.msvc;
    const Compiler *choice = plan->facts->host.choice;
    const Toolset *toolset = &choice->toolset;
    if (msvc->vcvars == VCVARS_FAILED) {
        plan_refuse(plan,
                    str_format(arena, "%s is absent, or does not set up %s",
                               toolset_script(arena, toolset), compiler_title(arena, choice)),
                    str_format(arena,
                               "run it with %s in a new cmd to see why, or repair 'Desktop "
                               "development with C++' in the Visual Studio Installer",
                               toolset_platform(arena, toolset)));
        return false;
    }
    // nvcc insists that -ccbin and the first cl.exe on PATH are one.
    const char *folder = path_parent(arena, PLATFORM_WINDOWS, choice->path);
    toolset_enter(arena, toolset, msvc->variables, &plan->env);
    const char *path = env_get(&plan->env, "PATH"), *first = str_format(arena, "%s;", folder);
    if (!path || !str_starts_with(path, first))
        env_set(arena, &plan->env, "PATH", str_format(arena, "%s%s", first, path ? path : ""));
    shorten_path(plan);
    plan_set_ccbin(plan, folder);
    CMDLINE_EACH (arg, &plan->line, OPTION_FORCE_CL_ENV_SETUP) // it asks for the default toolset
        cmdline_remove(arena, &plan->line, arg);
    if (!cmdline_has(&plan->line, OPTION_USE_LOCAL_ENV))
        cmdline_add(arena, &plan->line, STRS("--use-local-env"));
    if (facts_release(plan->facts, RELEASE_NEEDS_CL_VERSION))
        cmdline_set(arena, &plan->line, OPTION_CL_VERSION, "--cl-version",
                    str_format(arena, "%d", toolset_year(toolset_number(choice->version))));
    // A Windows SDK may have been installed since the variables were cached.
    if (plan_printed(plan, NO_WINDOWS_SDK))
        plan->wants_fresh_facts = true;
    return true;
}
