#include "facts/folders.h"

#include "cmdline/host_flags.h"
#include "os/fs.h"

#include <string.h>

// An ASCII name with none of these is safe as a temp folder, on any platform.
#define TROUBLESOME_IN_TEMP " ,\"&^$`"

Folder folders_examine(Arena *arena, Platform platform, const char *path, const char *named_by)
{
    Folder folder = {path, named_by, .obstacle = path};
    FileKind kind;
    while ((kind = fs_info(folder.obstacle).kind) == FILE_ABSENT) {
        const char *parent = path_parent(arena, platform, folder.obstacle);
        if (str_equal(parent, folder.obstacle))
            break;
        folder.obstacle = parent;
        folder.state = FOLDER_ABSENT;
    }
    if (kind != FILE_FOLDER)
        folder.state = FOLDER_BLOCKED;
    else if (!fs_is_writable(folder.obstacle))
        folder.state = FOLDER_READ_ONLY;
    return folder;
}

static void add_folder(Arena *arena, Folders *folders, const Cmdline *line, const Arg *arg)
{
    if (arg && *arg->value)
        LIST_PUSH(arena, folders,
                  folders_examine(arena, line->platform, arg->value, arg_text(arena, arg)));
}

// A file that exists, such as /dev/null, needs no writable folder.
static void add_folder_of_file(Arena *arena, Folders *folders, const Cmdline *line, const Arg *arg)
{
    if (!arg || !*arg->value || str_equal(arg->value, "-") ||
        fs_info(arg->value).kind != FILE_ABSENT)
        return;
    const char *parent = path_parent(arena, line->platform, arg->value);
    LIST_PUSH(arena, folders, folders_examine(arena, line->platform, parent, arg_text(arena, arg)));
}

static void add_folder_of_pdb(Arena *arena, Folders *folders, const Cmdline *line)
{
    HostFlags flags = host_flags_of(arena, line);
    const char *pdb = host_flags_pdb(flags);
    if (!pdb || !host_flags_write_pdb(flags) || fs_info(pdb).kind == FILE_REGULAR)
        return;
    const char *folder = *path_name(line->platform, pdb)
                             ? path_parent(arena, line->platform, pdb)
                             : path_without_trailing_separators(arena, line->platform, pdb);
    LIST_PUSH(arena, folders,
              folders_examine(arena, line->platform, folder, str_format(arena, "/Fd%s", pdb)));
}

Folders folders_for_outputs(Arena *arena, const Cmdline *line)
{
    Job job = job_of(line);
    Folders folders = {0};
    const Arg *output = cmdline_last(line, OPTION_OUTPUT_FILE);
    const Arg *dependencies = cmdline_last(line, OPTION_DEPENDENCY_OUTPUT);
    // With -M and -MF, -o only names the rule's target. With -o or -M, so does -odir.
    if (job.phase > PHASE_PREPROCESS || !dependencies || cmdline_has(line, OPTION_PREPROCESS))
        add_folder_of_file(arena, &folders, line, output);
    if (job.phase > PHASE_PREPROCESS && !output)
        add_folder(arena, &folders, line, cmdline_last(line, OPTION_OUTPUT_DIRECTORY));
    if (job.has_cuda_source || job.has_host_source)
        add_folder_of_file(arena, &folders, line, dependencies);
    add_folder_of_file(arena, &folders, line, cmdline_last(line, OPTION_TIME));
    if (line->platform == PLATFORM_WINDOWS && job.phase >= PHASE_COMPILE)
        add_folder_of_pdb(arena, &folders, line);

    bool has_intermediates =
        job.phase >= PHASE_DEVICE_LINK || (job.has_cuda_source && job.phase > PHASE_PREPROCESS);
    if (job.keeps_intermediates && has_intermediates)
        add_folder(arena, &folders, line, cmdline_last(line, OPTION_KEEP_DIR));
    return folders;
}

Folders folders_for_temporaries(Arena *arena, const Env *env, bool wants_spares)
{
    static const struct {
        const char *variable, *unnamed, *spares;
    } platforms[] = {
        [PLATFORM_POSIX] = {"TMPDIR", "/tmp", "/tmp /var/tmp $XDG_RUNTIME_DIR /dev/shm ."},
        [PLATFORM_WINDOWS] = {"TEMP", "C:\\Windows\\Temp",
                              "$LOCALAPPDATA\\Temp $SystemRoot\\Temp $PUBLIC ."},
    };
    Platform platform = env->platform;
    const char *variable = platforms[platform].variable, *chosen = env_get(env, variable);
    Folder first =
        folders_examine(arena, platform, chosen ? chosen : platforms[platform].unnamed, variable);
    Folders folders = {0};
    LIST_PUSH(arena, &folders, first);
    const char *second = platform == PLATFORM_WINDOWS ? env_get(env, "TMP") : NULL; // cl.exe's
    if (second)
        LIST_PUSH(arena, &folders,
                  str_equal(second, first.path)
                      ? (Folder){second, "TMP", first.state, first.obstacle}
                      : folders_examine(arena, platform, second, "TMP"));
    if (!wants_spares && first.state == FOLDER_USABLE && *first.path && str_is_ascii(first.path) &&
        !strpbrk(first.path, TROUBLESOME_IN_TEMP))
        return folders;
    StrList spares = str_split(arena, platforms[platform].spares, " ");
    LIST_EACH (const char *, spare, spares) {
        const char *path = env_expand(arena, env, *spare);
        if (path)
            LIST_PUSH(arena, &folders, folders_examine(arena, platform, path, NULL));
    }
    return folders;
}

const char *folders_make_temp(Arena *arena, const Env *env, const char *prefix)
{
    Folders temps = folders_for_temporaries(arena, env, true);
    LIST_EACH (const Folder, temp, temps) {
        const char *parent = path_join(arena, env->platform, env->folder, temp->path);
        const char *folder =
            *temp->path
                ? fs_make_temp_folder(arena, path_join(arena, env->platform, parent, prefix))
                : NULL;
        if (folder)
            return folder;
    }
    return NULL;
}
