#include "probe/folders.h"

#include "os/fs.h"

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

// A file that exists, such as /dev/null, asks nothing of its folder.
static void add_folder_of_file(Arena *arena, Folders *folders, const Cmdline *line, const Arg *arg)
{
    if (!arg || !*arg->value || str_equal(arg->value, "-") ||
        fs_info(arg->value).kind != FILE_ABSENT)
        return;
    const char *parent = path_parent(arena, line->platform, arg->value);
    LIST_PUSH(arena, folders, folders_examine(arena, line->platform, parent, arg_text(arena, arg)));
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

    bool has_intermediates =
        job.phase >= PHASE_DEVICE_LINK || (job.has_cuda_source && job.phase > PHASE_PREPROCESS);
    if (job.keeps_intermediates && has_intermediates)
        add_folder(arena, &folders, line, cmdline_last(line, OPTION_KEEP_DIR));
    return folders;
}

Folders folders_for_temporaries(Arena *arena, const Env *env)
{
    static const char *const spares[] = {"/tmp", "/var/tmp", "$XDG_RUNTIME_DIR", "/dev/shm", "."};
    const char *chosen = env_get(env, "TMPDIR");
    Folders folders = {0};
    LIST_PUSH(arena, &folders,
              folders_examine(arena, env->platform, chosen ? chosen : "/tmp", "TMPDIR"));
    for (size_t i = 0; i < COUNT_OF(spares); i++) {
        const char *path = env_expand(arena, env, spares[i]);
        if (path)
            LIST_PUSH(arena, &folders, folders_examine(arena, env->platform, path, NULL));
    }
    return folders;
}
