// The one allocator. Nothing is freed until the whole arena is.
#pragma once

#include <stddef.h>

typedef struct ArenaBlock ArenaBlock;

typedef struct {
    ArenaBlock *blocks;
    char *next;
    size_t room;
} Arena;

// Returns zeroed memory, aligned for any type. Aborts when the system has none left.
void *arena_alloc(Arena *arena, size_t size) __attribute__((returns_nonnull));
// The same, but not zeroed, so pages that are never used cost nothing.
void *arena_reserve(Arena *arena, size_t size) __attribute__((returns_nonnull));
void *arena_copy(Arena *arena, const void *bytes, size_t size) __attribute__((returns_nonnull));
void arena_release(Arena *arena);
