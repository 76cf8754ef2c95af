#include "facts/toolkit/targets.h"

#include <string.h>

static void insert_in_order(Arena *arena, Architectures *list, int number)
{
    LIST_PUSH(arena, list, number);
    for (size_t i = list->count - 1; i > 0 && list->items[i - 1] > number; i--) {
        list->items[i] = list->items[i - 1];
        list->items[i - 1] = number;
    }
}

Architectures architectures_parse(Arena *arena, const char *text)
{
    Architectures list = {0};
    // The help's prose has examples that the toolkit no longer builds; its lists are in quotes.
    const char *marker = str_contains(text, "','sm_") ? ",'sm_" : "sm_";
    text = str_join(arena, str_split(arena, text, " \t\r\n"), "");
    while ((text = str_after(text, marker))) {
        int number = version_parse(text).major;
        if (number && !architectures_have(list, number))
            insert_in_order(arena, &list, number);
    }
    return list;
}

bool architectures_have(Architectures list, int number)
{
    LIST_EACH (const int, each, list)
        if (*each == number)
            return true;
    return false;
}

const char *architectures_text(Arena *arena, Architectures list)
{
    StrList names = {0};
    LIST_EACH (const int, number, list)
        strlist_push(arena, &names, str_format(arena, "sm_%d", *number));
    return str_join(arena, names, ", ");
}

Gpus gpus_parse(Arena *arena, const char *csv)
{
    Gpus gpus = {0};
    StrList lines = str_split(arena, csv, "\r\n");
    LIST_EACH (const char *, line, lines) {
        const char *comma = strrchr(*line, ',');
        if (!comma)
            continue;
        Version capability = version_parse(str_trim(arena, comma + 1));
        LIST_PUSH(arena, &gpus,
                  (Gpu){str_slice(arena, *line, (size_t)(comma - *line)),
                        capability.major * 10 + capability.minor});
    }
    return gpus;
}
