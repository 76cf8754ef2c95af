// Growable arrays in the arena. A zeroed list is an empty one.
#pragma once

#include "base/arena.h"

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

// A type cannot be put in parentheses. NOLINTBEGIN(bugprone-macro-parentheses)
#define LIST(Item)                                                                                 \
    struct {                                                                                       \
        Item *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

// Runs the next statement with `name` pointing at each item in turn.
#define LIST_EACH(Item, name, list)                                                                \
    for (Item *name = (list).items; name && name < (list).items + (list).count; name++)
// NOLINTEND(bugprone-macro-parentheses)

#define LIST_PUSH(arena, list, ...)                                                                \
    do {                                                                                           \
        (list)->items = list_reserve(arena, (list)->items, (list)->count, 1, &(list)->capacity,    \
                                     sizeof *(list)->items);                                       \
        (list)->items[(list)->count] = __VA_ARGS__;                                                \
        (list)->count++;                                                                           \
    } while (0)

// Returns `items`, or a copy of them, with room for `extra` more.
void *list_reserve(Arena *arena, void *items, size_t count, size_t extra, size_t *capacity,
                   size_t item_size) __attribute__((returns_nonnull));
