#include "probe/roots.h"

#include "base/inifile.h"
#include "os/fs.h"

enum { LARGEST_FILE = 1 << 16 };

const char *root_settings_of(Arena *arena, Platform platform, const char *program)
{
    if (!program)
        return NULL;
    const char *root = path_parent(arena, platform, path_parent(arena, platform, program));
    return path_join(arena, platform, root, ROOT_SETTINGS);
}

const char *root_nvcc_behind(Arena *arena, Platform platform, const char *program)
{
    const char *path = root_settings_of(arena, platform, program);
    Buffer contents = {0};
    if (!path || !fs_info(path).is_trusted || fs_read(arena, path, LARGEST_FILE, &contents))
        return NULL;
    IniFile file = inifile_parse(arena, buffer_text(&contents));
    LIST_EACH (const IniEntry, entry, file.entries)
        if (str_equal(entry->key, "nvcc") && fs_is_program(entry->value))
            return entry->value;
    return NULL;
}
