#include "facts/toolkit/names.h"

#include <stdio.h>
#include <string.h>

enum { LONGEST_NAME = 256 };

static const char *next_word(const char *word)
{
    return strchr(word, ' ') + 1;
}

// Returns what follows the [ of the name's section, or NULL.
static const char *find_section(const char *name)
{
    const char *section = NULL;
    char current[LONGEST_NAME];
    for (const char *word = strchr(indexed_names, '['); *word; word = next_word(word)) {
        if (*word == '[') {
            section = word + 1;
            continue;
        }
        size_t shared = (size_t)(*word - '0');
        snprintf(current + shared, sizeof current - shared, "%.*s", (int)strcspn(word + 1, " "),
                 word + 1);
        if (str_equal(current, name))
            return section;
    }
    return NULL;
}

bool names_is_lacking(const char *name, Version release, Lifetime *lifetime)
{
    const char *section = find_section(name);
    if (!section)
        return false;
    Version first = version_parse(section), last = version_parse(strchr(section, ',') + 1);
    bool is_lacking = false;
    *lifetime = (Lifetime){0};
    for (const char *word = indexed_names; *word != '['; word = next_word(word)) {
        Version read = version_parse(word);
        if (version_compare(read, first) < 0) {
            lifetime->first = first;
            is_lacking |= version_compare(release, read) <= 0;
        } else if (version_compare(read, last) > 0) {
            lifetime->last = last;
            is_lacking |= version_compare(release, read) >= 0;
        }
    }
    return is_lacking;
}
