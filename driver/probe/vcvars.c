#include "probe/vcvars.h"

#include "os/process.h"

#include <inttypes.h>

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
    Command command = {.env = toolset_blank_env(arena, prober->env), .writes_utf16 = true};
    env_set(arena, &command.env, "NVCCW_SCRIPT", script); // so that a % or & in it stays text
    const char *shell = fs_find_program(arena, env_path(arena, &command.env), "cmd"), *output = "";
    if (!shell)
        return NULL;
    // Only with /u does cmd list the variables without loss, and scripts do not expect that.
    const char *line = str_format(arena, "\"\"%%NVCCW_SCRIPT%%\" %s >nul 2>&1 & %s /d /u /c set\"",
                                  arguments, shell);
    strlist_extend(arena, &command.argv, STRS(shell, "/d", "/v:off", "/s", "/c", line));
    process_capture(arena, &command, SCRIPT_SECONDS, &output);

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

// A script's exit code says little. And an update of the Windows SDK takes folders away.
static bool is_sound(Arena *arena, const char *record, const Toolset *toolset)
{
    Variables variables = toolset_read_variables(arena, record ? record : "");
    LIST_EACH (const Variable, variable, variables)
        if (str_equal_ignoring_case(variable->name, "INCLUDE"))
            return vcvars_includes(arena, variable->value, toolset) &&
                   str_equal(existing_folders(arena, variable->value), variable->value);
    return false;
}

static const char *run_for(const Prober *prober, const Toolset *toolset, const char *script)
{
    Arena *arena = prober->arena;
    const char *platform = toolset_platform(arena, toolset), *record = NULL;
    if (toolset->name)
        record = run_script(prober, script,
                            str_format(arena, "%s -vcvars_ver=%s", platform, toolset->name));
    if (!is_sound(arena, record, toolset)) // the first releases of 2017 lack that option too
        record = run_script(prober, script, platform);
    return is_sound(arena, record, toolset) ? record : "";
}

// An empty record is that of a script that failed. A refusal for that asks afresh.
static const char *recall(const Prober *prober, const char *entry, const Toolset *toolset)
{
    const char *record = prober->is_afresh ? NULL : cache_get(prober->arena, &prober->cache, entry);
    return record && (!*record || is_sound(prober->arena, record, toolset)) ? record : NULL;
}

Variables vcvars_capture(const Prober *prober, const Compiler *compiler)
{
    Arena *arena = prober->arena;
    const Toolset *toolset = &compiler->toolset;
    const char *script = toolset_script(arena, toolset);
    FileInfo info = fs_info(script);
    if (info.kind != FILE_REGULAR)
        return (Variables){0};
    const char *entry =
        str_hash(arena, str_format(arena, "vcvars %s %" PRIu64 " %" PRIu64, compiler->path,
                                   fs_info(compiler->path).modified, info.modified));
    const char *record = recall(prober, entry, toolset);
    if (!record) {
        int lock = cache_lock(arena, &prober->cache, entry);
        if (!(record = recall(prober, entry, toolset)))
            cache_put(arena, &prober->cache, entry, record = run_for(prober, toolset, script));
        fs_unlock(lock);
    }
    return toolset_read_variables(arena, record);
}
