// INI text as a list of entries. inih reads it; this adds line numbers and values of any length.
#pragma once

#include "base/str.h"

typedef struct {
    const char *section, *key, *value;
    int line;
} IniEntry;

typedef struct {
    LIST(IniEntry) entries;
    int bad_line; // the first that is no section, entry or comment; 0 if all are
} IniFile;

IniFile inifile_parse(Arena *arena, const char *text);
