#include "base/assets.h"

#include "base/str.h"

const char *asset_text(const char *path)
{
    const Asset *asset = assets;
    while (asset->path && !str_equal(asset->path, path))
        asset++;
    return asset->text;
}
