// Text kept between calls. Every fault in it is a miss, and never an error.
#pragma once

#include "base/env.h"

typedef struct {
    Platform platform;
    const char *folder; // NULL if there is none that can be trusted
    bool is_read_only;
} Cache;

Cache cache_open(Platform platform, const char *folder, bool is_read_only);
// `entry` is the str_hash of a key. NULL on a miss.
const char *cache_get(Arena *arena, const Cache *cache, const char *entry);
void cache_put(Arena *arena, const Cache *cache, const char *entry, const char *text);
// Makes parallel calls that miss the same entry wait for the first. Undone by fs_unlock.
int cache_lock(Arena *arena, const Cache *cache, const char *entry);
// Once `folder` holds `most` things named by str_hash, removes the older half of them.
void cache_trim(Arena *arena, Platform platform, const char *folder, size_t most);
