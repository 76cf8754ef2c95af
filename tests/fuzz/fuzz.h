// Each target defines fuzz(), and is linked with entry.c and libFuzzer.
#pragma once

#include "base/str.h"

#include <stdlib.h>

// Unlike assert, it cannot be compiled out.
#define REQUIRE(condition) ((condition) ? (void)0 : abort())

void fuzz(Arena *arena, const char *text);
// A FileReader for a machine without files.
const char *no_file(Arena *arena, const char *path, size_t limit, Buffer *contents);
