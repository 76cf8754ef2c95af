#include "facts/msvc/toolset.h"

#include <string.h>

static const char *known_processor(const char *name)
{
    static const char *const names[] = {"x64", "x86", "arm64", "arm"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (str_equal_ignoring_case(name, names[i]))
            return names[i];
    return str_equal_ignoring_case(name, "amd64") ? "x64" : NULL;
}

// VC\Tools\MSVC\14.29.30133\bin\Hostx64\x64
static bool read_new_layout(Arena *arena, const char *below, Toolset *toolset)
{
    StrList names = str_split(arena, below, "\\");
    if (!str_matches(below, "tools\\msvc\\*\\bin\\host*\\*") || names.count != 6)
        return false;
    toolset->name = names.items[2];
    toolset->home =
        str_format(arena, "%s\\VC\\Tools\\MSVC\\%s", toolset->installation, toolset->name);
    toolset->host = known_processor(str_after(names.items[4], "host"));
    toolset->target = known_processor(names.items[5]);
    return true;
}

// VC\bin, VC\bin\amd64, VC\bin\x86_amd64
static bool read_old_layout(Arena *arena, const char *below, Toolset *toolset)
{
    const char *pair = str_equal(below, "bin") ? "x86" : str_after(below, "bin\\");
    if (!pair || !str_starts_with(below, "bin"))
        return false;
    toolset->home = str_format(arena, "%s\\VC", toolset->installation);
    toolset->host = known_processor(str_until(arena, pair, "_"));
    toolset->target = known_processor(strchr(pair, '_') ? str_after(pair, "_") : pair);
    return true;
}

Toolset toolset_at(Arena *arena, const char *folder)
{
    folder = path_without_trailing_separators(arena, PLATFORM_WINDOWS, folder);
    folder = str_replace(arena, folder, "/", "\\");
    const char *lower = str_lower(arena, folder);
    for (const char *at = lower; (at = strstr(at, "\\vc\\")); at++) {
        Toolset toolset = {str_slice(arena, folder, (size_t)(at - lower))};
        const char *below = str_after(at, "\\vc\\");
        if ((read_new_layout(arena, below, &toolset) || read_old_layout(arena, below, &toolset)) &&
            toolset.host && toolset.target)
            return toolset;
    }
    return (Toolset){0};
}

Version toolset_version_from_path(const Toolset *toolset)
{
    if (toolset->name) {
        Version name = version_parse(toolset->name);
        return name.major == 14 ? (Version){19, name.minor, name.patch} : (Version){0};
    }
    int release = toolset->installation
                      ? version_parse(str_after(toolset->installation, "Studio ")).major
                      : 0;
    return (Version){release == 14 ? 19 : release >= 8 && release <= 12 ? release + 6 : 0};
}

Version toolset_read_banner(const char *banner)
{
    for (const char *at = banner; (at = strpbrk(at, "123456789"));
         at += strspn(at, "0123456789.")) {
        Version version = version_parse(at);
        if (version.major >= 14 && version.major < 100 && version.patch >= 10000)
            return version;
    }
    return (Version){0};
}

StrList toolset_read_installations(Arena *arena, const char *listing)
{
    StrList lines = str_split(arena, str_replace(arena, listing, "\xEF\xBB\xBF", ""), "\r\n");
    StrList folders = {0};
    LIST_EACH (const char *, line, lines)
        if (path_is_absolute(PLATFORM_WINDOWS, *line))
            strlist_push(arena, &folders, *line);
    return folders;
}

int toolset_number(Version compiler_version)
{
    return compiler_version.major % 100 * 100 + compiler_version.minor % 100;
}

int toolset_year(int number)
{
    static const struct {
        int first, year;
    } releases[] = {{1950, 2026}, {1930, 2022}, {1920, 2019}, {1910, 2017}, {1900, 2015},
                    {1800, 2013}, {1700, 2012}, {1600, 2010}, {1500, 2008}};
    for (size_t i = 0; i < COUNT_OF(releases); i++)
        if (number >= releases[i].first)
            return releases[i].year;
    return 2005;
}

const char *toolset_move_path(Arena *arena, const Toolset *toolset, const char *path)
{
    path = str_replace(arena, path, "/", "\\");
    const char *lower = str_lower(arena, path), *name = str_after(lower, "\\vc\\tools\\msvc\\");
    if (!toolset->home || version_parse(name).major != 14 ||
        !version_compare(version_parse(name), version_parse(toolset->name)))
        return NULL;
    return str_format(arena, "%s%s", toolset->home, path + (name - lower) + strcspn(name, "\\"));
}

const char *toolset_script(Arena *arena, const Toolset *toolset)
{
    return str_format(arena, "%s\\VC\\%svcvarsall.bat", toolset->installation,
                      toolset->name ? "Auxiliary\\Build\\" : "");
}

const char *toolset_platform(Arena *arena, const Toolset *toolset)
{
    const char *pair = str_equal(toolset->host, toolset->target)
                           ? toolset->host
                           : str_format(arena, "%s_%s", toolset->host, toolset->target);
    return str_replace(arena, pair, "x64", "amd64");
}

static bool is_named_among(Arena *arena, const Variable *variable, const char *patterns)
{
    return str_matches_any(str_lower(arena, variable->name), patterns);
}

Env toolset_clean_env(Arena *arena, const Env *env)
{
    static const char *const leftovers =
        "*vscmd_* vsinstalldir vc*dir vctoolsversion visualstudio* devenvdir windows*dir "
        "windowssdk* windowslibpath ucrt* universalcrt* *framework* include external_include lib "
        "libpath platform";
    Env clean = *env;
    clean.variables = (Variables){0};
    LIST_EACH (const Variable, variable, env->variables)
        if (!is_named_among(arena, variable, leftovers))
            LIST_PUSH(arena, &clean.variables, *variable);
    const char *path = "#\\System32;#;#\\System32\\Wbem;#\\System32\\WindowsPowerShell\\v1.0";
    const char *root = env_get_filled(env, "SystemRoot");
    env_set(arena, &clean, "PATH", str_replace(arena, path, "#", root ? root : "C:\\Windows"));
    env_set(arena, &clean, "VSCMD_SKIP_SENDTELEMETRY", "1"); // it would start PowerShell
    return clean;
}

Variables toolset_read_variables(Arena *arena, const char *listing)
{
    StrList lines = str_split(arena, listing, "\r\n");
    Variables variables = {0};
    LIST_EACH (const char *, line, lines)
        if (**line != '=' && strchr(*line, '='))
            LIST_PUSH(arena, &variables,
                      (Variable){str_until(arena, *line, "="), str_after(*line, "=")});
    return variables;
}

static bool is_of_a_toolset(Arena *arena, const char *folder)
{
    const char *lower = str_lower(arena, folder);
    return str_contains(lower, "\\vc\\tools\\msvc\\") || str_matches(lower, "*studio *.0\\vc\\*");
}

// The project's choice of Windows SDK is in the user's INCLUDE, so that outranks the one of vcvars.
// The user's LIB may be for another processor, and comes last.
static const char *merge(Arena *arena, const Toolset *toolset, const Variable *ours,
                         const char *users)
{
    StrList own = str_split(arena, ours->value, ";"), theirs = str_split(arena, users, ";");
    StrList merged = {0}, later = {0};
    const char *home = str_lower(arena, toolset->home);
    bool is_include = is_named_among(arena, ours, "include");
    LIST_EACH (const char *, folder, own) {
        bool yields = is_include && !str_starts_with(str_lower(arena, *folder), home);
        strlist_push(arena, yields ? &later : &merged, *folder);
    }
    LIST_EACH (const char *, folder, theirs)
        if (!is_of_a_toolset(arena, *folder) && !strlist_contains(merged, *folder))
            strlist_push(arena, &merged, *folder);
    LIST_EACH (const char *, folder, later)
        if (!strlist_contains(merged, *folder))
            strlist_push(arena, &merged, *folder);
    return str_join(arena, merged, ";");
}

void toolset_enter(Arena *arena, const Toolset *toolset, Variables variables, Env *env)
{
    LIST_EACH (const Variable, variable, variables) {
        const char *users = env_get(env, variable->name);
        bool is_list = users && is_named_among(arena, variable, "path *include lib libpath");
        env_set(arena, env, variable->name,
                is_list ? merge(arena, toolset, variable, users) : variable->value);
    }
}
