#include "engine/long_command.h"

#include "facts/folders.h"
#include "os/system.h"

#include <string.h>

enum { LEAST_WORTH_A_FILE = 400 };

// nvcc's options files have no escapes that survive, and are read in the ANSI code page.
static bool fits_in_file(Platform platform, StrList words)
{
    const char *special = platform == PLATFORM_WINDOWS ? "\"\r\n" : "\"\r\n\\";
    LIST_EACH (const char *, word, words)
        if (!**word || strpbrk(*word, special) || str_ends_with(*word, "\\") ||
            !str_is_ascii(*word))
            return false;
    return true;
}

// An option and its value must stay in one file.
static StrList argument_at(StrList argv, size_t at)
{
    const char *value;
    OptionId option = option_find(argv.items[at], &value);
    bool takes_next = options[option].shape != SHAPE_FLAG && !value;
    return (StrList){argv.items + at, takes_next && at + 1 < argv.count ? 2 : 1, 0};
}

// The words that stand for `run`: its own if no file is needed, or none can be written.
static void add_run(Arena *arena, Command *command, StrList run, StrList *files)
{
    const char *temp = folders_for_temporaries(arena, &command->env, false).items->path;
    const char *text = str_format(arena, "\"%s\"\n", str_join(arena, run, "\"\n\""));
    const char *name = str_format(arena, "nvccw-%d-%zu.rsp", system_process_id(), files->count);
    const char *path = path_join(arena, command->env.platform, temp, name);
    if (strlen(text) < LEAST_WORTH_A_FILE || fs_write(arena, path, text, strlen(text))) {
        strlist_extend(arena, &command->argv, run);
        return;
    }
    strlist_push(arena, files, path);
    strlist_extend(arena, &command->argv, STRS("--options-file", path));
}

// A word costs its quotes and a blank on Windows, and a pointer on Linux.
static bool is_too_long(const Command *command)
{
    bool is_windows = command->env.platform == PLATFORM_WINDOWS;
    size_t length = 0;
    LIST_EACH (const char *, word, command->argv)
        length += is_windows ? strlen(*word) * (strchr(*word, '"') ? 2 : 1) + 3 : strlen(*word) + 9;
    return length > (is_windows ? 32000 : 1800000);
}

StrList long_command_shorten(Arena *arena, Command *command, size_t first)
{
    StrList all = command->argv, run = {0}, files = {0};
    if (!is_too_long(command))
        return files;
    command->argv = (StrList){0};
    strlist_extend(arena, &command->argv, (StrList){all.items, first, 0});
    for (size_t at = first; at < all.count;) {
        StrList argument = argument_at(all, at);
        at += argument.count;
        if (fits_in_file(command->env.platform, argument)) {
            strlist_extend(arena, &run, argument);
            continue;
        }
        add_run(arena, command, run, &files);
        strlist_extend(arena, &command->argv, argument);
        run.count = 0;
    }
    add_run(arena, command, run, &files);
    return files;
}
