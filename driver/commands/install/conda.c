// Installs through micromamba, mamba or conda. A conda prefix cannot be moved, so each is made
// under a name of its own, and then gets the link by which builds find it. None is changed after
// that.
#include "commands/install/install.h"

#include "facts/cache.h"
#include "facts/toolchain/packages.h"
#include "os/system.h"

#define PREFIXES "prefixes"
#define NVIDIA_LICENCE "https://docs.nvidia.com/cuda/eula/"

static const char *in_folder(const Invocation *invocation, const char *name)
{
    return str_format(invocation->arena, "%s/" TOOLCHAINS_FOLDER "/%s",
                      invocation->settings.of[SETTING_DATA_DIR].value, name);
}

static const char *link_name(Arena *arena, const Part *part)
{
    return str_format(arena, "%s-%s", part->name, part->version);
}

// A shell that is set up for one has a function of that name, and the program in a variable.
static const char *find_manager(const Invocation *invocation)
{
    const Env *env = &invocation->env;
    const char *names[] = {"micromamba", env_get_filled(env, "MAMBA_EXE"), "mamba", "conda",
                           env_get_filled(env, "CONDA_EXE")};
    const char *path = NULL;
    for (size_t i = 0; i < COUNT_OF(names) && !path; i++)
        if (names[i])
            path = fs_find_program(invocation->arena, env_path(invocation->arena, env), names[i]);
    return path;
}

static void add_packages(const Invocation *invocation, const Part *part, StrList *words)
{
    Arena *arena = invocation->arena;
    const char *processor = invocation->env.processor;
    // gxx itself would add its folder to every search for headers.
    if (part->kind == PART_COMPILER)
        strlist_push(arena, words,
                     str_format(arena, "gxx_impl_linux-%s=%s",
                                str_equal(processor, "x86_64") ? "64" : processor, part->version));
    else
        strlist_push(arena, words, str_format(arena, "cuda-version=%s", part->version));
    if (part->kind == PART_TOOLKIT)
        strlist_extend(arena, words, STRS("cuda-nvcc-impl", "cuda-cudart-dev", "cuda-driver-dev"));
    if (part->kind == PART_LIBRARY)
        strlist_push(arena, words, part->package);
}

// The manager prints the sizes and its progress.
static Exit run_manager(const Install *install, const Part *part, const char *prefix,
                        bool is_dry_run)
{
    const Invocation *invocation = install->invocation;
    Arena *arena = invocation->arena;
    Command command = {.env = invocation->env};
    env_set(arena, &command.env, "CONDA_OVERRIDE_CUDA",
            ""); // or the driver would limit the release
    strlist_extend(arena, &command.argv,
                   STRS(find_manager(invocation), "create", "--yes", "--prefix", prefix,
                        "--override-channels", "--channel", "conda-forge"));
    if (is_dry_run)
        strlist_push(arena, &command.argv, "--dry-run");
    add_packages(invocation, part, &command.argv);
    return process_run(arena, &command, NULL, NULL);
}

static Exit report_failure(const Install *install, const Part *part, Exit exit)
{
    Invocation *invocation = install->invocation;
    if (exit.signal)
        return exit;
    return install_fail(
        invocation,
        str_format(invocation->arena, "%s=%s was not installed: %s %s", part->name, part->version,
                   find_manager(invocation), exit.start_failure ? "does not start" : "failed"),
        exit.start_failure
            ? exit.start_failure
            : "see its message above, check the network and the disk, and try again");
}

static StrList installed_links(const Invocation *invocation)
{
    Prober prober = invocation_prober(invocation, false);
    return prober_installed(&prober, "*-*");
}

// They are of an install that failed, was killed or has been removed. The lock must be held.
static void remove_unlinked_prefixes(const Invocation *invocation)
{
    Arena *arena = invocation->arena;
    StrList links = installed_links(invocation), in_use = {0};
    LIST_EACH (const char *, link, links) {
        const char *real = fs_real_path(arena, *link);
        strlist_push(arena, &in_use, path_name(PLATFORM_POSIX, real ? real : ""));
    }
    StrList names = fs_list(arena, in_folder(invocation, PREFIXES));
    LIST_EACH (const char *, name, names)
        if (!strlist_contains(in_use, *name))
            fs_remove_tree(arena, in_folder(invocation, str_format(arena, PREFIXES "/%s", *name)));
}

static bool is_complete(Arena *arena, const Part *part, const char *prefix)
{
    static const char *const signs[] = {[PART_TOOLKIT] = "bin/nvcc",
                                        [PART_COMPILER] = "bin/*-g++",
                                        [PART_LIBRARY] = "targets/*/*/*"};
    return fs_glob(arena, str_format(arena, "%s/%s", prefix, signs[part->kind])).count > 0;
}

// The lock must be held.
static Exit install_part(const Install *install, const Part *part)
{
    Invocation *invocation = install->invocation;
    Arena *arena = invocation->arena;
    const char *name = link_name(arena, part), *link = in_folder(invocation, name);
    if (fs_info(link).kind != FILE_ABSENT) // another call had the lock first
        return exit_success;
    // The manager of a call that was killed may still be writing that call's prefix.
    const char *target =
        str_format(arena, PREFIXES "/%s.%.8s", name, str_hash(arena, system_unique_name(arena)));
    Exit exit = run_manager(install, part, in_folder(invocation, target), false);
    if (!exit_is_success(exit) || exit.was_interrupted ||
        !is_complete(arena, part, in_folder(invocation, target)))
        return report_failure(install, part, exit);
    fs_remove(link); // it may lead nowhere
    const char *failure = fs_link(target, link);
    if (failure)
        return install_fail(invocation, str_format(arena, "cannot write %s: %s", link, failure),
                            NULL);
    stream_print(STREAM_OUT,
                 str_format(arena, "Installed %s=%s in %s.\n", part->name, part->version, link));
    return exit_success;
}

static Exit install_parts(const Install *install)
{
    Invocation *invocation = install->invocation;
    Arena *arena = invocation->arena;
    const char *folder = in_folder(invocation, "");
    const char *failure = fs_make_folders(arena, in_folder(invocation, PREFIXES));
    if (!failure && cache_is_foreign(folder))
        failure = "it belongs to another user";
    if (failure)
        return install_fail(invocation,
                            str_format(arena, "cannot write in %s: %s", folder, failure),
                            "set NVCCW_DATA_DIR to a folder of your own");
    int lock = fs_lock(in_folder(invocation, "lock"));
    remove_unlinked_prefixes(invocation);
    Exit exit = exit_success;
    LIST_EACH (const Part, part, install->parts)
        if (exit_is_success(exit))
            exit = install_part(install, part);
    remove_unlinked_prefixes(invocation);
    fs_unlock(lock);
    return exit;
}

Exit install_with_conda(const Install *install)
{
    Invocation *invocation = install->invocation;
    Arena *arena = invocation->arena;
    if (!invocation->settings.of[SETTING_DATA_DIR].value)
        return install_fail(invocation, "there is no data folder, since no home folder is set",
                            "set NVCCW_DATA_DIR");
    if (!find_manager(invocation))
        return install_without_conda(install);
    bool has_nvidia_part = false;
    LIST_EACH (const Part, part, install->parts) {
        has_nvidia_part |= part->kind != PART_COMPILER;
        stream_print(STREAM_OUT, str_format(arena, "To install: %s=%s, from conda-forge.\n",
                                            part->name, part->version));
        if (install->is_confirmed && !install->is_dry_run)
            continue;
        Exit exit = run_manager(install, part, in_folder(invocation, link_name(arena, part)), true);
        if (!exit_is_success(exit))
            return report_failure(install, part, exit);
    }
    if (has_nvidia_part)
        stream_print(STREAM_OUT,
                     "By installing CUDA you accept NVIDIA's licence: " NVIDIA_LICENCE "\n");
    if (install->is_dry_run)
        return exit_success;
    return install_confirm(install) ? install_parts(install) : exit_failure;
}

Exit install_list(Invocation *invocation)
{
    Arena *arena = invocation->arena;
    StrList links = installed_links(invocation);
    LIST_EACH (const char *, link, links) {
        const char *name = str_replace(arena, path_name(PLATFORM_POSIX, *link), "-", "=");
        stream_print(STREAM_OUT, str_format(arena, "%-16s %s\n", name, *link));
    }
    return exit_success;
}

// `name` is as --list shows it, or lacks the version if only one is installed. NULL otherwise.
static const char *find_link(const Invocation *invocation, const char *name)
{
    Arena *arena = invocation->arena;
    StrList links = installed_links(invocation), found = {0};
    LIST_EACH (const char *, link, links) {
        const char *own = path_name(PLATFORM_POSIX, *link);
        if (str_equal(own, str_replace(arena, name, "=", "-")) ||
            str_equal(str_until(arena, own, "-"), name))
            strlist_push(arena, &found, *link);
    }
    return found.count == 1 ? found.items[0] : NULL;
}

Exit install_remove(Invocation *invocation, StrList names)
{
    Arena *arena = invocation->arena;
    StrList links = {0};
    LIST_EACH (const char *, name, names) {
        const char *link = find_link(invocation, *name);
        if (!link)
            return install_fail(
                invocation,
                str_format(arena, "nothing was removed, since '%s' does not name one install",
                           *name),
                "give a name that `nvccw install --list` shows");
        strlist_add_once(arena, &links, link);
    }
    int lock = fs_lock(in_folder(invocation, "lock"));
    Exit exit = exit_success;
    LIST_EACH (const char *, link, links) {
        fs_remove(*link);
        if (fs_info(*link).kind != FILE_ABSENT)
            exit = install_fail(invocation, str_format(arena, "cannot remove %s", *link), NULL);
        else
            stream_print(STREAM_OUT, str_format(arena, "Removed %s.\n", *link));
    }
    remove_unlinked_prefixes(invocation);
    fs_unlock(lock);
    return exit;
}
