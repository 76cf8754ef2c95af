#include "base/list.h"

#include <string.h>

void *list_reserve(Arena *arena, void *items, size_t count, size_t extra, size_t *capacity,
                   size_t item_size)
{
    if (items && count + extra <= *capacity)
        return items;
    *capacity = 2 * count + extra + 3;
    void *grown = arena_reserve(arena, *capacity * item_size);
    return items ? memcpy(grown, items, count * item_size) : grown;
}
