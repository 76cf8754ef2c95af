#include "facts/toolkit/targets.h"

#include <string.h>

void architectures_add(Arena *arena, Architectures *list, int number)
{
    if (!number || architectures_have(*list, number))
        return;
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
    while ((text = str_after(text, marker)))
        architectures_add(arena, &list, version_parse(text).major);
    return list;
}

Architectures architectures_of_command(Arena *arena, const Cmdline *line)
{
    Architectures list = {0};
    Gencodes gencodes = gencodes_of(arena, line);
    LIST_EACH (const Gencode, gencode, gencodes) {
        TargetList targets = gencode_targets(arena, gencode);
        LIST_EACH (const Target, target, targets)
            architectures_add(arena, &list, target->number);
    }
    return list;
}

Architectures architectures_of_release(Arena *arena, const Releases *releases, Version release)
{
    Architectures list = {0};
    LIST_EACH (const ReleaseChange, change, *releases) {
        if (change->fact != RELEASE_ADDS_TARGETS || version_compare(change->since, release) > 0)
            continue;
        Version dropped = releases_listing(releases, RELEASE_DROPS_TARGETS, change->value);
        if (!dropped.major || version_compare(dropped, release) > 0)
            architectures_add(arena, &list, change->value);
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

const char *gpu_name(Arena *arena, const Gpu *gpu)
{
    return str_format(arena, "%s (sm_%d)", gpu->name ? gpu->name : "GPU", gpu->architecture);
}
