#include "base/version.h"

#include <ctype.h>

// A part stays under ten million, so that callers may scale it by a hundred.
enum { PARTS = 3, LARGEST_PART = 999999 };

// Returns how many parts there were.
static int read_parts(const char *text, int parts[PARTS])
{
    int count = 0;
    while (text && count < PARTS && isdigit((unsigned char)*text)) {
        for (; isdigit((unsigned char)*text); text++)
            if (parts[count] <= LARGEST_PART)
                parts[count] = parts[count] * 10 + (*text - '0');
        count++;
        text = *text == '.' ? text + 1 : NULL;
    }
    return count;
}

Version version_parse(const char *text)
{
    int parts[PARTS] = {0};
    read_parts(text, parts);
    return (Version){parts[0], parts[1], parts[2]};
}

int version_compare(Version a, Version b)
{
    if (a.major != b.major)
        return a.major - b.major;
    return a.minor != b.minor ? a.minor - b.minor : a.patch - b.patch;
}

bool version_has_prefix(Version version, const char *prefix)
{
    int parts[PARTS] = {0};
    int count = read_parts(prefix, parts);
    return count > 0 && parts[0] == version.major && (count < 2 || parts[1] == version.minor) &&
           (count < 3 || parts[2] == version.patch);
}

const char *version_text(Arena *arena, Version version)
{
    return str_format(arena, "%d.%d", version.major, version.minor);
}
