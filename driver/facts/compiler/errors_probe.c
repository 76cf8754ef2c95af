#include "facts/compiler/probe.h"

#include "cmdline/host_flags.h"
#include "facts/cache.h"
#include "os/fs.h"

#include <string.h>

static const char *toolchain_key(const Prober *prober, const Facts *facts)
{
    return str_format(prober->arena, "errors\n%s\n%s", facts->toolkit.bin,
                      facts->host.current.path);
}

// A project's own folders differ from one target to the next, and do not matter.
static void add_system_folders(const Prober *prober, StrList *parts, StrList folders)
{
    Arena *arena = prober->arena;
    Platform platform = prober->env->platform;
    StrList signs = STRS("features.h", "math.h", "bits", "crt", "cuda_runtime.h");
    LIST_EACH (const char *, folder, folders) {
        const char *path = path_join(arena, platform, prober->env->folder, *folder);
        LIST_EACH (const char *, sign, signs) {
            const char *file = path_join(arena, platform, path, *sign);
            if (fs_info(file).kind != FILE_ABSENT)
                strlist_extend(arena, parts, STRS(file, fs_stamp(arena, file)));
        }
    }
}

// All in the command that can change what the system headers declare, or how nvcc judges them.
static const char *command_key(const Prober *prober, const Facts *facts)
{
    Arena *arena = prober->arena;
    const Cmdline *line = facts->line;
    StrList parts = {0};
    strlist_push(arena, &parts, toolchain_key(prober, facts));
    add_system_folders(prober, &parts, cmdline_values(arena, line, OPTION_INCLUDE_PATH));
    add_system_folders(prober, &parts, cmdline_values(arena, line, OPTION_SYSTEM_INCLUDE));
    StrList macros = cmdline_values(arena, line, OPTION_DEFINE_MACRO);
    LIST_EACH (const char *, macro, macros)
        if (**macro == '_' && !strpbrk(*macro, "./\"")) // the system's, and no file's name
            strlist_push(arena, &parts, *macro);
    static const OptionId others[] = {OPTION_UNDEFINE_MACRO, OPTION_CUDAFE_OPTIONS,
                                      OPTION_DIAG_SUPPRESS, OPTION_DIAG_WARN};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        strlist_push(arena, &parts, str_join(arena, cmdline_values(arena, line, others[i]), ","));
    HostFlags flags = host_flags_of(arena, line);
    LIST_EACH (const HostFlag, flag, flags)
        if (!str_matches_any(flag->text, "-W* -O* -g* -M* -fPI* -fpi* -fvisibility* -pthread "
                                         "-frandom-seed* -f*prefix-map* -fprofile*"))
            strlist_push(arena, &parts, flag->text);
    return str_join(arena, parts, "\n");
}

static void use_text(const Prober *prober, const void *text, CacheEntry *entry)
{
    (void)prober;
    entry->text = text;
}

void toolchain_error_remember(const Prober *prober, const Facts *facts, const char *error,
                              StrList files)
{
    if (!facts->host.current.path)
        return;
    StrList watched = {0};
    strlist_extend(prober->arena, &watched, STRS(facts->toolkit.nvcc, facts->host.current.path));
    strlist_extend(prober->arena, &watched, files);
    cache_get(prober, prober_key(prober, command_key(prober, facts)), watched, use_text, error);
    cache_get(prober, toolchain_key(prober, facts), (StrList){0}, use_text, "");
}

Output toolchain_error_recall(const Prober *prober, const Facts *facts)
{
    // The first entry spares a toolchain without errors the search of the command's folders.
    if (!facts->host.current.path ||
        !cache_get(prober, toolchain_key(prober, facts), (StrList){0}, NULL, NULL))
        return (Output){0};
    const char *key = prober_key(prober, command_key(prober, facts));
    const char *error = cache_get(prober, key, (StrList){0}, NULL, NULL);
    return error ? output_read(prober->arena, error, strlen(error)) : (Output){0};
}
