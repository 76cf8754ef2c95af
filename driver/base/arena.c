#include "base/arena.h"

#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Sanitizer builds set this to 0: each allocation is then a block whose edges they can guard.
#ifndef ARENA_BLOCK_SIZE
#define ARENA_BLOCK_SIZE 65536
#endif

struct ArenaBlock {
    ArenaBlock *previous;
    max_align_t bytes[];
};

static char *add_block(Arena *arena, size_t size)
{
    ArenaBlock *block = malloc(sizeof *block + size);
    if (!block) {
        fputs("nvccw: out of memory\n", stderr);
        abort();
    }
    block->previous = arena->blocks;
    arena->blocks = block;
    return (char *)block->bytes;
}

void *arena_reserve(Arena *arena, size_t size)
{
    if (size + 1 > ARENA_BLOCK_SIZE / 4)
        return add_block(arena, size);

    size = (size + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    if (size >= arena->room) {
        arena->next = add_block(arena, ARENA_BLOCK_SIZE);
        arena->room = ARENA_BLOCK_SIZE;
    }
    char *memory = arena->next;
    arena->next += size;
    arena->room -= size;
    return memory;
}

void *arena_alloc(Arena *arena, size_t size)
{
    return memset(arena_reserve(arena, size), 0, size);
}

void *arena_copy(Arena *arena, const void *bytes, size_t size)
{
    void *copy = arena_reserve(arena, size);
    return size ? memcpy(copy, bytes, size) : copy;
}

void arena_release(Arena *arena)
{
    for (ArenaBlock *block = arena->blocks, *previous; block; block = previous) {
        previous = block->previous;
        free(block);
    }
    *arena = (Arena){0};
}
