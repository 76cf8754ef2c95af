#include "base/assets.h"

#include "base/str.h"

Assets assets_at(Arena *arena, const char *path)
{
    Assets found = {0};
    const char *folder = str_format(arena, "%s/", path);
    for (const Asset *asset = assets; asset->path; asset++)
        if (str_equal(asset->path, path) || str_starts_with(asset->path, folder))
            LIST_PUSH(arena, &found, *asset);
    return found;
}
