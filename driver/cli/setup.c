#include "cli/commands.h"

#include "cli/setup_layout.h"
#include "cmdline/words.h"
#include "diag/topics.h"
#include "probe/roots.h"
#include "probe/toolkits.h"

#include <string.h>

// The real path that `path` will have once its missing folders are made.
static const char *resolve(const Call *call, const char *path) // NOLINT(misc-no-recursion)
{
    Arena *arena = call->arena;
    Platform platform = call->env.platform;
    path = path_without_trailing_separators(arena, platform, path);
    const char *real = fs_real_path(arena, path), *parent = path_parent(arena, platform, path);
    if (real || str_equal(parent, path))
        return real ? real : path;

    const char *folder = resolve(call, parent), *name = path_name(platform, path);
    if (str_equal(name, ".."))
        return path_parent(arena, platform, folder);
    path = str_equal(name, ".") ? folder : path_join(arena, platform, folder, name);
    real = fs_real_path(arena, path);
    return real ? real : path;
}

static bool is_within(const Call *call, const char *path, const char *folder)
{
    return str_starts_with(folder_path(call, path, ""), folder_path(call, folder, ""));
}

// A root keeps its toolkit from one setup to the next, unless a variable names another.
static void recall_toolkit(Call *call, const char *root)
{
    const Env *env = &call->env;
    const char *nvcc =
        root_nvcc_behind(call->arena, env->platform, folder_path(call, root, "bin/nvcc"));
    if (nvcc && !env_get_filled(env, "NVCCW_NVCC") && !env_get_filled(env, "NVCCW_TOOLKIT"))
        env_set(call->arena, &call->env, "NVCCW_NVCC", nvcc);
}

static bool is_fit(Call *call, const char *root, const Toolkit *toolkit)
{
    Arena *arena = call->arena;
    Platform platform = call->env.platform;
    if (!toolkit->bin) {
        call_fail(call, &topics[TOPIC_SETUP_TOOLKIT],
                  str_format(arena, "%s does not say which CUDA release it is", toolkit->nvcc),
                  "set NVCCW_NVCC to NVIDIA's own nvcc");
        return false;
    }
    const char *top = resolve(call, path_parent(arena, platform, toolkit->bin));
    const char *separator = strpbrk(root, platform == PLATFORM_WINDOWS ? ";" : ":");
    const char *fault = NULL;
    if (is_within(call, root, top))
        fault = str_format(arena, "is in the real toolkit, %s, which setup never changes", top);
    else if (separator)
        fault = str_format(arena, "cannot go on PATH, because of its '%c'", *separator);
    else if (fs_info(root).kind != FILE_ABSENT && fs_info(root).kind != FILE_FOLDER)
        fault = "is not a folder";
    if (fault)
        call_fail(call, &topics[TOPIC_SETUP_FOLDER], str_format(arena, "%s %s", root, fault),
                  "name another folder");
    return !fault;
}

static void print_next_steps(const Call *call, const char *root, const Toolkit *toolkit)
{
    static const struct {
        Platform platform;
        const char *shell, *verb, *script;
    } shells[] = {
        {PLATFORM_POSIX, "sh, bash, zsh", ".", "activate.sh"},
        {PLATFORM_POSIX, "fish", "source", "activate.fish"},
        {PLATFORM_WINDOWS, "cmd", "call", "activate.bat"},
        {PLATFORM_WINDOWS, "PowerShell", ".", "activate.ps1"},
    };
    Arena *arena = call->arena;
    Platform platform = call->env.platform;
    stream_print(STREAM_OUT, str_format(arena, "%s now stands in for %s (%s). To build with it:\n",
                                        root, toolkit_name(arena, toolkit), toolkit->nvcc));
    for (size_t i = 0; i < COUNT_OF(shells); i++) {
        const char *script = folder_path(call, root, shells[i].script);
        if (shells[i].platform == platform)
            stream_print(STREAM_OUT,
                         str_format(arena, "  %-15s%s %s\n", shells[i].shell, shells[i].verb,
                                    word_for_shell(arena, platform, script)));
    }
}

Exit command_setup(Call *call, StrList args)
{
    if (args.count != 1 || !*args.items[0] || *args.items[0] == '-')
        return call_fail(call, &topics[TOPIC_USAGE],
                         "`nvccw setup DIR` takes one folder, to make a stand-in toolkit root in",
                         "`nvccw help setup-folder` says more");
    const char *root =
        resolve(call, path_join(call->arena, call->env.platform, call->env.folder, args.items[0]));
    recall_toolkit(call, root);

    Planner planner;
    if (!planner_open(&planner, call, (StrList){0}, true))
        return exit_failure;
    toolkits_locate_parts(&planner.prober, &planner.toolkit);
    if (!is_fit(call, root, &planner.toolkit) ||
        !folder_fill(call, root, layout_entries(&planner, root)))
        return exit_failure;
    print_next_steps(call, root, &planner.toolkit);
    return exit_success;
}
