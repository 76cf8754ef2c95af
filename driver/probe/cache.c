#include "probe/cache.h"

#include "os/fs.h"

#include <stdlib.h>
#include <string.h>

enum { LARGEST_ENTRY = 16 << 20, HASH_DIGITS = 16, MOST_FILES = 2000 };

typedef struct {
    const char *path;
    uint64_t modified;
} AgedFile;

static const char *entries_folder(Arena *arena, const Cache *cache)
{
    return path_join(arena, cache->platform, cache->folder, "probes");
}

static const char *entry_path(Arena *arena, const Cache *cache, const char *entry)
{
    return path_join(arena, cache->platform, entries_folder(arena, cache), entry);
}

static bool is_foreign(const char *path)
{
    FileInfo info = fs_info(path);
    return info.kind != FILE_ABSENT && !info.is_trusted;
}

Cache cache_open(Platform platform, const char *folder, bool is_read_only)
{
    return (Cache){platform, folder && !is_foreign(folder) ? folder : NULL, is_read_only};
}

// An entry is the hash of its text, then the text.
const char *cache_get(Arena *arena, const Cache *cache, const char *entry)
{
    if (!cache->folder)
        return NULL;
    const char *path = entry_path(arena, cache, entry);
    Buffer contents = {0};
    if (is_foreign(path) || fs_read(arena, path, LARGEST_ENTRY, &contents) ||
        contents.count < HASH_DIGITS)
        return NULL;
    const char *text = contents.items + HASH_DIGITS;
    return str_starts_with(contents.items, str_hash(arena, text)) ? text : NULL;
}

static int oldest_first(const void *a, const void *b)
{
    uint64_t first = ((const AgedFile *)a)->modified, second = ((const AgedFile *)b)->modified;
    return (first > second) - (first < second);
}

void cache_trim(Arena *arena, Platform platform, const char *folder, size_t most)
{
    StrList names = fs_list(arena, folder);
    if (names.count < most)
        return;
    LIST(AgedFile) files = {0};
    LIST_EACH (const char *, name, names) {
        const char *path = path_join(arena, platform, folder, *name);
        if (strspn(*name, "0123456789abcdef") == HASH_DIGITS) // or it is the user's
            LIST_PUSH(arena, &files, (AgedFile){path, fs_info(path).modified});
    }
    if (files.count < most)
        return;
    qsort(files.items, files.count, sizeof *files.items, oldest_first);
    for (size_t i = 0; i < files.count - most / 2; i++)
        fs_remove_tree(arena, files.items[i].path);
}

static bool prepare_to_write(Arena *arena, const Cache *cache)
{
    if (!cache->folder || cache->is_read_only)
        return false;
    const char *folder = entries_folder(arena, cache);
    return !fs_make_folders(arena, folder) && !is_foreign(folder);
}

void cache_put(Arena *arena, const Cache *cache, const char *entry, const char *text)
{
    if (!prepare_to_write(arena, cache))
        return;
    cache_trim(arena, cache->platform, entries_folder(arena, cache), MOST_FILES);
    const char *contents = str_format(arena, "%s%s", str_hash(arena, text), text);
    fs_write(arena, entry_path(arena, cache, entry), contents, strlen(contents));
}

int cache_lock(Arena *arena, const Cache *cache, const char *entry)
{
    if (!prepare_to_write(arena, cache))
        return -1;
    return fs_lock(entry_path(arena, cache, str_format(arena, "%s.lock", entry)));
}
