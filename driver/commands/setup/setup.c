#include "commands/commands.h"

#include "cmdline/words.h"
#include "commands/setup/setup.h"
#include "diag/topics.h"
#include "facts/toolkit/probe.h"

#include <string.h>

// The real path that `path` will have once its missing folders are made.
// NOLINTNEXTLINE(misc-no-recursion)
static const char *resolve(const Invocation *invocation, const char *path)
{
    Arena *arena = invocation->arena;
    Platform platform = invocation->env.platform;
    path = path_without_trailing_separators(arena, platform, path);
    const char *real = fs_real_path(arena, path), *parent = path_parent(arena, platform, path);
    if (real || str_equal(parent, path))
        return real ? real : path;

    const char *folder = resolve(invocation, parent), *name = path_name(platform, path);
    if (str_equal(name, ".."))
        return path_parent(arena, platform, folder);
    path = str_equal(name, ".") ? folder : path_join(arena, platform, folder, name);
    real = fs_real_path(arena, path);
    return real ? real : path;
}

static bool is_within(const Invocation *invocation, const char *path, const char *folder)
{
    return str_starts_with(setup_path(invocation, path, ""), setup_path(invocation, folder, ""));
}

// A root keeps its toolkit from one setup to the next, unless a variable names another.
static void recall_toolkit(Invocation *invocation, const char *root)
{
    const Env *env = &invocation->env;
    const char *nvcc = root_nvcc_behind(invocation->arena, env->platform,
                                        setup_path(invocation, root, "bin/nvcc"));
    if (nvcc && !env_get_filled(env, "NVCCW_NVCC") && !env_get_filled(env, "NVCCW_TOOLKIT"))
        env_set(invocation->arena, &invocation->env, "NVCCW_NVCC", nvcc);
}

// A root must keep its toolkit when a link such as /usr/local/cuda is moved. The file's own name
// stays, since a program may act on the name that it is called by.
static void locate_without_links(Planner *planner)
{
    const Invocation *invocation = planner->invocation;
    Arena *arena = invocation->arena;
    Platform platform = invocation->env.platform;
    Toolkit *toolkit = &planner->toolkit;
    const char *folder = resolve(invocation, path_parent(arena, platform, toolkit->nvcc));
    toolkit->nvcc = path_join(arena, platform, folder, path_name(platform, toolkit->nvcc));
    toolkit->bin = toolkit->host_config = NULL;
    toolkits_locate_parts(&planner->prober, toolkit);
    if (toolkit->bin) // a script in front of nvcc may name it through a link too
        toolkit->bin = resolve(invocation, toolkit->bin);
}

static bool is_usable(Invocation *invocation, const char *root, const Toolkit *toolkit)
{
    Arena *arena = invocation->arena;
    Platform platform = invocation->env.platform;
    if (!toolkit->bin) {
        invocation_fail(
            invocation, &topics[TOPIC_SETUP_TOOLKIT],
            str_format(arena, "%s does not say which CUDA release it is", toolkit->nvcc),
            "set NVCCW_NVCC to NVIDIA's own nvcc");
        return false;
    }
    const char *top = resolve(invocation, path_parent(arena, platform, toolkit->bin));
    const char *separator = strpbrk(root, platform == PLATFORM_WINDOWS ? ";" : ":");
    const char *fault = NULL;
    if (is_within(invocation, root, top))
        fault = str_format(arena, "is in the real toolkit, %s, which setup never changes", top);
    else if (separator)
        fault = str_format(arena, "cannot go on PATH, because of its '%c'", *separator);
    else if (fs_info(root).kind != FILE_ABSENT && fs_info(root).kind != FILE_FOLDER)
        fault = "is not a folder";
    if (fault)
        invocation_fail(invocation, &topics[TOPIC_SETUP_FOLDER],
                        str_format(arena, "%s %s", root, fault), "name another folder");
    return !fault;
}

static void print_next_steps(const Invocation *invocation, const char *root, const Toolkit *toolkit,
                             bool is_plain)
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
    Arena *arena = invocation->arena;
    Platform platform = invocation->env.platform;
    const char *kind = is_plain
                           ? "It is a plain root: its headers and libraries are the toolkit's own."
                           : "It is a full root: it adds what old code needs (--plain does not).";
    stream_print(STREAM_OUT,
                 str_format(arena, "%s now stands in for %s (%s).\n%s To build with it:\n", root,
                            toolkit_name(arena, toolkit), toolkit->nvcc, kind));
    for (size_t i = 0; i < COUNT_OF(shells); i++) {
        const char *script = setup_path(invocation, root, shells[i].script);
        if (shells[i].platform == platform)
            stream_print(STREAM_OUT,
                         str_format(arena, "  %-15s%s %s\n", shells[i].shell, shells[i].verb,
                                    word_for_shell(arena, platform, script)));
    }
}

Exit command_setup(Invocation *invocation, StrList args)
{
    bool is_plain = strlist_contains(args, "--plain");
    const char *folder = "";
    LIST_EACH (const char *, arg, args)
        if (!str_equal(*arg, "--plain"))
            folder = *arg;
    if (args.count != (is_plain ? 2 : 1) || !*folder || *folder == '-')
        return invocation_fail(
            invocation, &topics[TOPIC_USAGE],
            "`nvccw setup [--plain] DIR` takes one folder, to make a stand-in toolkit root in",
            "`nvccw help setup-folder` says more");
    const char *root = resolve(invocation, path_join(invocation->arena, invocation->env.platform,
                                                     invocation->env.folder, folder));
    recall_toolkit(invocation, root);

    Planner planner;
    if (!planner_open(&planner, invocation, (StrList){0}, true))
        return exit_failure;
    locate_without_links(&planner);
    if (!is_usable(invocation, root, &planner.toolkit) ||
        !manifest_apply(invocation, root, layout_entries(&planner, root, is_plain)))
        return exit_failure;
    print_next_steps(invocation, root, &planner.toolkit, is_plain);
    return exit_success;
}
