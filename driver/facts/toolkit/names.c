#include "facts/toolkit/names.h"

#include <stdio.h>
#include <string.h>

enum { LONGEST_NAME = 256 };

static const char *next_word(const char *word)
{
    return strchr(word, ' ') + 1;
}

static Version unless_equal(Version release, Version limit)
{
    return version_compare(release, limit) ? release : (Version){0};
}

Lifetime names_lifetime(const char *name)
{
    const char *newest = next_word(indexed_names), *section = NULL;
    char current[LONGEST_NAME];
    for (const char *word = next_word(newest); *word; word = next_word(word)) {
        if (*word == '[') {
            section = word + 1;
            continue;
        }
        size_t shared = (size_t)(*word - '0');
        snprintf(current + shared, sizeof current - shared, "%.*s", (int)strcspn(word + 1, " "),
                 word + 1);
        if (section && str_equal(current, name))
            return (Lifetime){
                unless_equal(version_parse(section), version_parse(indexed_names)),
                unless_equal(version_parse(strchr(section, ',') + 1), version_parse(newest))};
    }
    return (Lifetime){0};
}
