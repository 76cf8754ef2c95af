#include "fuzz.h"

#include "facts/toolkit/releases.h"

void fuzz(Arena *arena, const char *text)
{
    IniFile file = inifile_parse(arena, text);
    Releases releases = {0};
    LIST_EACH (const IniEntry, entry, file.entries) {
        REQUIRE(str_contains(text, entry->value));
        releases_add(arena, &releases, entry);
    }
}
