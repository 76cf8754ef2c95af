#include "facts/cache.h"

#include "os/fs.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { LARGEST_ENTRY = 16 << 20, HASH_DIGITS = 16, MOST_FILES = 2000 };

typedef struct {
    const char *path;
    uint64_t modified;
} AgedFile;

bool cache_is_foreign(const char *path)
{
    FileInfo info = fs_info(path);
    return info.kind != FILE_ABSENT && !info.is_trusted;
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

// An entry is a hash of the rest, a line "STAMP PATH" for each file, perhaps a line "until TIME",
// an empty line and the text.
// Even a call that bypasses the cache takes an entry with a time limit, or it would hang again.
static const char *read_entry(Arena *arena, const char *path, bool bypasses_cache)
{
    Buffer contents = {0};
    if (!fs_info(path).is_trusted || fs_read(arena, path, LARGEST_ENTRY, &contents) ||
        contents.count <= HASH_DIGITS)
        return NULL;
    const char *rest = contents.items + HASH_DIGITS;
    if (!str_starts_with(contents.items, str_hash(arena, rest)))
        return NULL;
    bool is_usable = !bypasses_cache;
    while (rest && *rest != '\n') {
        is_usable |= str_starts_with(rest, "until ");
        const char *line = str_until(arena, rest, "\n"), *file = str_after(line, " ");
        if (!file || (str_starts_with(line, "until ")
                          ? strtoll(file, NULL, 10) < time(NULL)
                          : !str_equal(str_until(arena, line, " "), fs_stamp(arena, file))))
            return NULL;
        rest = str_after(rest, "\n");
    }
    return rest && is_usable ? rest + 1 : NULL;
}

static void add_stamps(Arena *arena, Buffer *stamps, StrList files)
{
    LIST_EACH (const char *, file, files)
        buffer_add_text(arena, stamps, str_format(arena, "%s %s\n", fs_stamp(arena, *file), *file));
}

// `path` is NULL if the entry cannot be stored.
static const char *make_entry(const Prober *prober, const char *path, StrList files,
                              CacheCompute *compute, const void *context)
{
    Arena *arena = prober->arena;
    Buffer rest = {0};
    add_stamps(arena, &rest, files); // first, so that a change during `compute` is noticed later
    CacheEntry entry = {0};
    compute(prober, context, &entry);
    if (!path || entry.is_transient)
        return entry.text;
    add_stamps(arena, &rest, entry.files);
    if (entry.lifetime_seconds)
        buffer_add_text(
            arena, &rest,
            str_format(arena, "until %lld\n", (long long)time(NULL) + entry.lifetime_seconds));
    buffer_add_text(arena, &rest, str_format(arena, "\n%s", entry.text));
    const char *contents = str_format(arena, "%s%s", str_hash(arena, rest.items), rest.items);
    fs_write(arena, path, contents, strlen(contents));
    return entry.text;
}

const char *cache_get(const Prober *prober, const char *key, StrList files, CacheCompute *compute,
                      const void *context)
{
    Arena *arena = prober->arena;
    Platform platform = prober->env->platform;
    if (!prober->cache_folder)
        return compute ? make_entry(prober, NULL, files, compute, context) : NULL;
    const char *folder = path_join(arena, platform, prober->cache_folder, "probes");
    const char *path = path_join(arena, platform, folder, str_hash(arena, key));
    const char *text = read_entry(arena, path, prober->bypass_cache);
    if (text || !compute)
        return text;
    if (prober->is_read_only || fs_make_folders(arena, folder) || cache_is_foreign(folder))
        return make_entry(prober, NULL, files, compute, context);

    cache_trim(arena, platform, folder, MOST_FILES);
    if (prober->bypass_cache)
        return make_entry(prober, path, files, compute, context);
    int lock = fs_lock(str_format(arena, "%s.lock", path));
    if (!(text = read_entry(arena, path, false)))
        text = make_entry(prober, path, files, compute, context);
    fs_unlock(lock);
    return text;
}
