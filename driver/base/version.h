#pragma once

#include "base/str.h"

// All zeros means unknown.
typedef struct {
    int major, minor, patch;
} Version;

// Reads up to three dotted numbers from the start of `text`, which may be NULL.
Version version_parse(const char *text);
int version_compare(Version a, Version b);
// Whether `version` begins with the numbers in `prefix`: 12.4.131 is a "12" and a "12.4".
bool version_has_prefix(Version version, const char *prefix);
// "12.4"
const char *version_text(Arena *arena, Version version);
