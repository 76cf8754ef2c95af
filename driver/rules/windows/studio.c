#include "rules/windows/studio.h"

#include <string.h>

enum { TOOLSETS_PER_LINE = 2 };

static const Version last_to_need_cl_version = {9, 1, 9999};

const char *studio_name(Arena *arena, const Compiler *compiler)
{
    if (!compiler->version.major)
        return compiler->path;
    return str_format(arena, "MSVC %d.%02d of Visual Studio %d", compiler->version.major,
                      compiler->version.minor, toolset_year(toolset_number(compiler->version)));
}

const char *studio_current(Plan *plan)
{
    const Compiler *current = &plan->facts->host.current;
    return str_format(plan->arena, "%s (%s), from %s", studio_name(plan->arena, current),
                      current->path, current->found_by);
}

static void set_cl_version(Plan *plan, const Compiler *compiler)
{
    Arena *arena = plan->arena;
    const char *year = str_format(arena, "%d", toolset_year(toolset_number(compiler->version)));
    Arg *written = cmdline_last(&plan->line, OPTION_CL_VERSION);
    if (version_compare(plan->facts->toolkit.version, last_to_need_cl_version) > 0)
        return;
    if (written)
        cmdline_set_value(arena, &plan->line, written, year);
    else
        cmdline_add(arena, &plan->line, STRS("--cl-version", year));
}

// cmd.exe ignores a variable of over 8,191 characters, and nvcc adds to PATH too. The toolset is at
// its start, so the tail goes, but for Windows' own folders.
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

bool studio_enter(Plan *plan)
{
    Arena *arena = plan->arena;
    const Msvc *msvc = &plan->facts->host.msvc;
    const Toolset *toolset = &msvc->choice->toolset;
    if (msvc->setup == SETUP_FAILED) {
        plan_refuse(plan,
                    str_format(arena, "%s is absent, or does not set up %s",
                               toolset_script(arena, toolset), studio_name(arena, msvc->choice)),
                    str_format(arena,
                               "run it with %s in a new cmd to see why, or repair 'Desktop "
                               "development with C++' in the Visual Studio Installer",
                               toolset_platform(arena, toolset)));
        return false;
    }
    // nvcc insists that -ccbin and the first cl.exe on PATH are one.
    const char *folder = path_parent(arena, PLATFORM_WINDOWS, msvc->choice->path);
    toolset_enter(arena, toolset, msvc->variables, &plan->env);
    const char *path = env_get(&plan->env, "PATH"), *first = str_format(arena, "%s;", folder);
    if (!path || !str_starts_with(path, first))
        env_set(arena, &plan->env, "PATH", str_format(arena, "%s%s", first, path ? path : ""));
    shorten_path(plan);
    plan_set_ccbin(plan, folder);
    if (!cmdline_has(&plan->line, OPTION_USE_LOCAL_ENV))
        cmdline_add(arena, &plan->line, STRS("--use-local-env"));
    set_cl_version(plan, msvc->choice);
    // These have the variables captured afresh, in case a Windows SDK has come since.
    plan_await(plan, "*C1083*corecrt.h*");
    plan_await(plan, "*LNK1104*kernel32.lib*");
    return true;
}

static const char *objection_to(Plan *plan, const Compiler *candidate)
{
    const Host *host = &plan->facts->host;
    return msvc_objection(plan->arena, &host->current, host->msvc.need, candidate);
}

static void list_toolsets(Plan *plan, StrList *details)
{
    Arena *arena = plan->arena;
    const Host *host = &plan->facts->host;
    StrList found = {0};
    LIST_EACH (const Compiler, candidate, host->candidates) {
        const char *objection = objection_to(plan, candidate);
        const char *text = str_format(arena, "%s: %s", studio_name(arena, candidate),
                                      objection ? objection : "fits");
        if (!strlist_contains(found, text))
            strlist_push(arena, &found, text);
    }
    for (size_t i = 0; i < found.count; i += TOOLSETS_PER_LINE) {
        size_t left = found.count - i;
        StrList row = {found.items + i, left < TOOLSETS_PER_LINE ? left : TOOLSETS_PER_LINE, 0};
        strlist_push(arena, details, str_format(arena, "found %s", str_join(arena, row, "; ")));
    }
    if (!found.count)
        strlist_push(arena, details, "no Visual Studio with C++ tools was found");
}

// The newest toolset that the toolkit was made for and takes.
static const char *what_to_install(Plan *plan)
{
    Arena *arena = plan->arena;
    const Host *host = &plan->facts->host;
    int newest = host->msvc.newest, known = host->msvc.need.newest_known;
    if (known && known < newest && plan->facts->toolkit.version.major < 13)
        newest = known;
    int before_current = toolset_number(host->current.version) / 10 * 10 - 1;
    if (host->current.stl_demand.major && !host->current.is_out_of_range && before_current < newest)
        newest = before_current;
    const char *component = toolset_component(arena, newest);
    return component ? str_format(arena, "add %s in the Visual Studio Installer", component)
                     : str_format(arena, "install Visual Studio %d", toolset_year(newest));
}

static const char *toolkit_that_fits(Plan *plan)
{
    const Facts *facts = plan->facts;
    const Compiler *current = &facts->host.current;
    int number = toolset_number(current->version);
    if (facts->host.msvc.fault != MSVC_UNSUPPORTED)
        return "";
    if (number < facts->host.msvc.oldest) {
        Version dropped = releases_first_reaching(&facts->releases, TRAIT_MSVC_MIN, number + 1);
        return dropped.major ? str_format(plan->arena, ", or use a CUDA older than %s",
                                          version_text(plan->arena, dropped))
                             : "";
    }
    Version release = releases_first_reaching(&facts->releases, TRAIT_MSVC_MAX, number);
    if (release.major && version_compare(current->stl_demand, release) > 0)
        release = current->stl_demand;
    if (version_compare(release, facts->toolkit.version) <= 0)
        return ", or move to a newer CUDA";
    return str_format(plan->arena, ", or move to CUDA %s or later",
                      version_text(plan->arena, release));
}

static const char *what_to_do(Plan *plan)
{
    Arena *arena = plan->arena;
    const Host *host = &plan->facts->host;
    MsvcNeed need = host->msvc.need;
    const Compiler *fitting =
        msvc_choose(arena, &(Compiler){.verdict = VERDICT_ABSENT}, need, host->candidates);
    const char *fix = what_to_install(plan);
    if (fitting && host->msvc.fault == MSVC_STALE)
        fix = "correct the -ccbin, or remove it and let nvccw choose";
    else if (fitting)
        fix = str_format(arena, "build the whole project with %s%s", studio_name(arena, fitting),
                         need.is_whole_program ? ", or drop /GL" : "");
    return str_format(arena, "%s%s", fix, toolkit_that_fits(plan));
}

static void refuse(Plan *plan, const char *cause)
{
    Arena *arena = plan->arena;
    const Facts *facts = plan->facts;
    const Msvc *msvc = &facts->host.msvc;
    Diagnostic *error = plan_refuse(plan, cause, what_to_do(plan));
    strlist_push(arena, &error->details,
                 str_format(arena, "%s (%s) takes _MSC_VER %d to %d: Visual Studio %d to %d",
                            toolkit_name(arena, &facts->toolkit), facts->toolkit.nvcc, msvc->oldest,
                            msvc->newest, toolset_year(msvc->oldest), toolset_year(msvc->newest)));
    list_toolsets(plan, &error->details);
}

void studio_replace(Plan *plan, Severity severity, const char *cause)
{
    Arena *arena = plan->arena;
    const Compiler *choice = plan->facts->host.msvc.choice;
    if (!choice) {
        refuse(plan, cause);
    } else if (studio_enter(plan)) {
        const char *change =
            str_format(arena, "using %s (%s)%s", studio_name(arena, choice), choice->path,
                       severity == SEVERITY_WARNING ? ", which must also do the link" : "");
        list_toolsets(plan, &plan_repair(plan, severity, cause, change)->details);
    }
}
