#include "facts/msvc/probe.h"

#include "facts/cache.h"
#include "os/process.h"

enum { SCRIPT_SECONDS = 300 }; // it has been seen to stall for minutes

bool vcvars_includes(Arena *arena, const char *include, const Toolset *toolset)
{
    const char *own = fs_real_path(arena, str_format(arena, "%s\\include", toolset->home));
    StrList folders = str_split(arena, include ? include : "", ";");
    LIST_EACH (const char *, folder, folders) {
        const char *real = fs_real_path(arena, *folder);
        if (own && real && str_equal_ignoring_case(real, own))
            return true;
    }
    return false;
}

static const char *existing_folders(Arena *arena, const char *list)
{
    StrList folders = str_split(arena, list, ";"), existing = {0};
    LIST_EACH (const char *, folder, folders)
        if (fs_info(*folder).kind == FILE_FOLDER)
            strlist_push(arena, &existing, *folder);
    return str_join(arena, existing, ";");
}

// Returns what the script changed, a variable on each line.
static const char *run_script(const Prober *prober, const char *script, const char *arguments)
{
    Arena *arena = prober->arena;
    Command command = {.env = toolset_clean_env(arena, prober->env), .writes_utf16 = true};
    env_set(arena, &command.env, "NVCCW_SCRIPT", script); // so that a % or & in it stays text
    const char *shell = fs_find_program(arena, env_path(arena, &command.env), "cmd"), *output = "";
    if (!shell)
        return "";
    // Only with /u does cmd list the variables without loss, and scripts do not expect that.
    const char *line = str_format(arena, "\"\"%%NVCCW_SCRIPT%%\" %s >nul 2>&1 & %s /d /u /c set\"",
                                  arguments, shell);
    strlist_extend(arena, &command.argv, STRS(shell, "/d", "/v:off", "/s", "/c", line));
    process_capture(arena, command, SCRIPT_SECONDS, &output);

    Variables after = toolset_read_variables(arena, output);
    StrList changes = {0};
    LIST_EACH (Variable, variable, after) {
        const char *before = env_get(&command.env, variable->name);
        if (str_equal_ignoring_case(variable->name, "INCLUDE"))
            variable->value = existing_folders(arena, variable->value);
        else if (str_equal_ignoring_case(variable->name, "PATH"))
            variable->value = str_replace(arena, variable->value, before, "");
        if (!before || !str_equal(before, variable->value))
            strlist_push(arena, &changes,
                         str_format(arena, "%s=%s", variable->name, variable->value));
    }
    return str_join(arena, changes, "\n");
}

// The folders in the INCLUDE that a script set, if it set up this toolset. Its exit code says
// little.
static StrList include_folders(Arena *arena, const char *changes, const Toolset *toolset)
{
    Env env = {PLATFORM_WINDOWS, .variables = toolset_read_variables(arena, changes)};
    const char *include = env_get(&env, "INCLUDE");
    return str_split(arena, vcvars_includes(arena, include, toolset) ? include : "", ";");
}

// The text is empty if the script failed. An update of the Windows SDK removes folders, so those
// are watched.
static void capture(const Prober *prober, const void *context, CacheEntry *entry)
{
    Arena *arena = prober->arena;
    const Toolset *toolset = context;
    const char *script = toolset_script(arena, toolset),
               *platform = toolset_platform(arena, toolset);
    // Before 2017, and in its first releases, the script cannot be told which toolset to set up.
    StrList tries =
        toolset->name
            ? STRS(str_format(arena, "%s -vcvars_ver=%s", platform, toolset->name), platform)
            : STRS(platform);
    for (size_t i = 0; i < tries.count && !entry->files.count; i++) {
        const char *changes = run_script(prober, script, tries.items[i]);
        entry->files = include_folders(arena, changes, toolset);
        entry->text = entry->files.count ? changes : "";
    }
}

Variables vcvars_capture(const Prober *prober, const Compiler *compiler)
{
    Arena *arena = prober->arena;
    const char *script = toolset_script(arena, &compiler->toolset);
    if (fs_info(script).kind != FILE_REGULAR)
        return (Variables){0};
    const char *key = str_format(arena, "vcvars %s", compiler->path);
    return toolset_read_variables(
        arena, cache_get(prober, key, STRS(compiler->path, script), capture, &compiler->toolset));
}
