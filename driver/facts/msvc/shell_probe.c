#include "facts/msvc/probe.h"

#include "cmdline/host_flags.h"
#include "os/fs.h"
#include "os/system.h"

static void read_autorun(Arena *arena, Shell *shell)
{
    StrList keys = STRS("HKLM\\Software\\Microsoft\\Command Processor",
                        "HKCU\\Software\\Microsoft\\Command Processor");
    LIST_EACH (const char *, key, keys) {
        const char *command = system_registry_text(arena, *key, "AutoRun");
        if (command && *command) {
            shell->autorun = command;
            shell->autorun_key = *key;
        }
    }
}

// cmd compares the folders itself, since it would print them in a code page that loses characters.
static ShellState ask(const Prober *prober, const Shell *shell, const char *start)
{
    Arena *arena = prober->arena;
    Env env = *prober->env;
    Prober elsewhere = *prober;
    elsewhere.env = &env;
    const char *key =
        str_format(arena, "%s\n%s\n%s", start, env.folder, shell->autorun ? shell->autorun : "");
    const char *line = str_format(arena,
                                  "if /i \"%%CD%%\"==\"%%NVCCW_HERE%%\" (echo nvccw-here) "
                                  "else (echo nvccw-away %s)",
                                  str_hash(arena, key));
    env_set(arena, &env, "NVCCW_HERE", env.folder);
    env.folder = start;
    const char *output = prober_ask(&elsewhere, STRS(shell->program, "/c", line)).output;
    return str_contains(output, "nvccw-here")   ? SHELL_STAYS
           : str_contains(output, "nvccw-away") ? SHELL_MOVES
                                                : SHELL_FAILS;
}

Shell shell_probe(const Prober *prober, const char *start, bool is_suspect)
{
    Arena *arena = prober->arena;
    Shell shell = {0};
    if (prober->env->platform != PLATFORM_WINDOWS)
        return shell;
    read_autorun(arena, &shell);
    if (!shell.autorun && !is_suspect)
        return shell;
    shell.program = env_get_filled(prober->env, "ComSpec");
    if (!shell.program || !fs_is_program(shell.program))
        shell.program = prober_which(prober, "cmd");
    if (shell.program)
        shell.state = ask(prober, &shell, start);
    return shell;
}

// The variable outlives CudaCompile, and a custom step may well change folder on purpose.
const char *shell_lost_project(const Prober *prober)
{
    Arena *arena = prober->arena;
    const Env *env = prober->env;
    const char *project = env_get_filled(env, "NVCCW_PROJECT_DIR");
    const char *windows = env_get_filled(env, "SystemRoot");
    if (!project || !windows || str_equal_ignoring_case(project, env->folder))
        return NULL;
    bool is_in_windows = str_starts_with(str_lower(arena, str_format(arena, "%s\\", env->folder)),
                                         str_lower(arena, str_format(arena, "%s\\", windows)));
    return is_in_windows || shell_probe(prober, project, false).state == SHELL_STAYS ? project
                                                                                     : NULL;
}

// nvcc and cl.exe echo the name of each source.
static bool is_silent(const Cmdline *line, Output output)
{
    LIST_EACH (const Message, message, output) {
        bool is_echo = false;
        CMDLINE_EACH (input, line, OPTION_INPUT)
            is_echo |= str_ends_with(input->value, message->text);
        if (!is_echo)
            return false;
    }
    return true;
}

// Files that an elevated build left behind may be unwritable in a writable folder.
static Folder find_unwritable(Arena *arena, const Cmdline *line, const Env *env)
{
    const char *output = cmdline_value(line, OPTION_OUTPUT_FILE);
    const Variable places[] = {
        {"-o", output},
        {"/Fd", host_flags_pdb(host_flags_of(arena, line))},
        {"--keep-dir", cmdline_value(line, OPTION_KEEP_DIR)},
        {"TEMP", env_get_filled(env, "TEMP")},
        {"the working folder", output ? NULL : env->folder},
    };
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        const char *path = places[i].value;
        if (!path)
            continue;
        Folder place = folders_examine(arena, PLATFORM_WINDOWS, path, places[i].name);
        if (fs_info(path).kind == FILE_REGULAR ? !fs_is_writable(path)
                                               : place.state >= FOLDER_READ_ONLY)
            return place;
    }
    return (Folder){0};
}

SilentFailure shell_examine_failure(Prober prober, const Facts *facts, const Cmdline *line,
                                    const Env *env, Output output)
{
    const Compiler *compiler = facts->host.choice;
    if (env->platform != PLATFORM_WINDOWS || !is_silent(line, output))
        return (SilentFailure){0};
    prober.env = env;
    prober.bypass_cache = true;
    return (SilentFailure){
        .is_examined = true,
        .unwritable = find_unwritable(prober.arena, line, env),
        .shell = shell_probe(&prober, env->folder, true),
        .is_compiler_silent = compiler && !*prober_ask(&prober, STRS(compiler->path)).output,
    };
}
