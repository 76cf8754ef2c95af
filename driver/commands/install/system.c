// The system's own installers: a distribution's, winget and Visual Studio's.
#include "commands/install/install.h"

#include "diag/topics.h"

enum { LARGEST_OS_RELEASE = 1 << 16 };

// @ stands for the version. The packages named cuda-toolkit are in NVIDIA's repositories.
typedef struct {
    const char *ids, *command, *gcc, *cuda;
} Distribution;

// Red Hat's family is also like Fedora, so it comes first.
static const Distribution distributions[] = {
    {"debian ubuntu", "apt install", "g++-@", "cuda-toolkit-@"},
    {"rhel centos", "dnf install", "gcc-toolset-@-gcc-c++", "cuda-toolkit-@"},
    {"fedora", "dnf install", "gcc@-c++", "cuda-toolkit-@"},
    {"suse", "zypper install", "gcc@-c++", "cuda-toolkit-@"},
    {"arch", "pacman -S", "gcc@", "cuda"},
};

static const Distribution *this_distribution(Arena *arena)
{
    Buffer text = {0};
    fs_read(arena, "/etc/os-release", LARGEST_OS_RELEASE, &text);
    StrList lines = str_split(arena, buffer_text(&text), "\n"), ids = {0};
    LIST_EACH (const char *, line, lines)
        if (str_matches_any(*line, "ID=* ID_LIKE=*"))
            strlist_extend(arena, &ids, str_split(arena, str_after(*line, "="), " \"'"));
    for (size_t i = 0; i < COUNT_OF(distributions); i++)
        if (strlist_find(ids, distributions[i].ids))
            return &distributions[i];
    return NULL;
}

Exit install_without_conda(const Install *install)
{
    Arena *arena = install->invocation->arena;
    Diagnostics errors = {0};
    Diagnostic *error =
        diagnostics_add(arena, &errors, SEVERITY_ERROR, &topics[TOPIC_INSTALL],
                        "`nvccw install` needs micromamba, mamba or conda, and none is on PATH");
    error->fix = "get micromamba, which needs no root, and try again: "
                 "https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html";
    const Distribution *distribution = this_distribution(arena);
    StrList packages = {0};
    LIST_EACH (const Part, part, install->parts)
        if (distribution)
            strlist_add_once(
                arena, &packages,
                str_replace(arena,
                            part->kind == PART_COMPILER ? distribution->gcc : distribution->cuda,
                            "@", str_replace(arena, part->version, ".", "-")));
    if (distribution)
        strlist_push(
            arena, &error->details,
            str_format(arena, "if your distribution%s has this release: sudo %s %s",
                       strlist_find(packages, "cuda-*") ? ", with NVIDIA's repository," : "",
                       distribution->command, str_join(arena, packages, " ")));
    invocation_report(install->invocation, errors);
    return exit_failure;
}

// NVIDIA's installer has the libraries too.
static StrList windows_commands(const Install *install)
{
    Arena *arena = install->invocation->arena;
    StrList commands = {0};
    LIST_EACH (const Part, part, install->parts)
        strlist_add_once(arena, &commands,
                         part->kind == PART_COMPILER
                             ? part->package
                             : str_format(arena,
                                          "winget install --exact --id Nvidia.CUDA --version %s",
                                          part->version));
    return commands;
}

Exit install_on_windows(const Install *install)
{
    Invocation *invocation = install->invocation;
    Arena *arena = invocation->arena;
    StrList commands = windows_commands(install);
    stream_print(STREAM_OUT,
                 str_format(arena,
                            "To install, in cmd; the installer shows its size and licence:\n  %s\n",
                            str_join(arena, commands, "\n  ")));
    if (install->is_dry_run)
        return exit_success;
    if (!install_confirm(install))
        return exit_failure;
    const char *shell = fs_find_program(arena, env_path(arena, &invocation->env), "cmd");
    LIST_EACH (const char *, line, commands) {
        Command command = {STRS(shell, "/d", "/s", "/c", str_format(arena, "\"%s\"", *line)),
                           invocation->env};
        if (!shell || !exit_is_success(process_run(arena, &command, NULL, NULL)))
            return install_fail(invocation, str_format(arena, "this command failed: %s", *line),
                                "run it yourself, in cmd as an administrator");
    }
    stream_print(STREAM_OUT, "Open a new prompt, and run `nvccw install` again to check.\n");
    return exit_success;
}
