#include "probe/silence.h"

#include "cmdline/cl_flags.h"
#include "os/fs.h"
#include "probe/folders.h"
#include "probe/shell.h"

// nvcc and cl.exe echo the name of each source.
static bool is_silent(const Cmdline *line, StrList printed)
{
    LIST_EACH (const char *, text, printed) {
        bool is_echo = false;
        LIST_EACH (const Arg, arg, line->args)
            is_echo |= arg->kind == ARG_INPUT && str_ends_with(arg->value, *text);
        if (!is_echo)
            return false;
    }
    return true;
}

// Files that an elevated build left behind may be out of reach in a folder that is not.
static Folder find_locked(Arena *arena, const Cmdline *line, const Env *env)
{
    const Arg *output = cmdline_last(line, OPTION_OUTPUT_FILE);
    const Arg *keep = cmdline_last(line, OPTION_KEEP_DIR);
    const Variable places[] = {
        {"-o", output ? output->value : NULL},
        {"/Fd", cl_flags_pdb(cl_flags_of(arena, line))},
        {"--keep-dir", keep ? keep->value : NULL},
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

Silence silence_examine(Prober prober, const Facts *facts, const Cmdline *line, const Env *env,
                        StrList printed)
{
    const Compiler *compiler = facts->host.msvc.choice;
    if (env->platform != PLATFORM_WINDOWS || !is_silent(line, printed))
        return (Silence){0};
    prober.env = env;
    prober.is_afresh = true;
    return (Silence){
        .is_examined = true,
        .locked = find_locked(prober.arena, line, env),
        .shell = shell_probe(&prober, env->folder, true),
        .is_compiler_mute = compiler && !*prober_ask(&prober, STRS(compiler->path)).output,
    };
}
