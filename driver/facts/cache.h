// Text kept between calls. Every fault in the cache is a miss, and never an error.
#pragma once

#include "facts/probe.h"

typedef struct {
    const char *text;
    StrList files;        // more to watch, which only `compute` could know
    bool is_transient;    // it is returned, but not stored
    int lifetime_seconds; // 0 for no limit
} CacheEntry;

typedef void CacheCompute(const Prober *prober, const void *context, CacheEntry *entry);

// The text cached under `key`, or else what `compute` makes, which holds until one of `files`
// changes. Parallel calls that miss wait for the first. With no `compute`, a miss returns NULL.
const char *cache_get(const Prober *prober, const char *key, StrList files, CacheCompute *compute,
                      const void *context);
// Whether a path exists and belongs to another user.
bool cache_is_foreign(const char *path);
// Once `folder` holds `most` things named by str_hash, removes the older half of them.
void cache_trim(Arena *arena, Platform platform, const char *folder, size_t most);
