// JSON text. Each function returns one value, or one member of an object.
#pragma once

#include "base/str.h"

// NULL is null.
const char *json_string(Arena *arena, const char *text);
const char *json_strings(Arena *arena, StrList texts);
const char *json_member(Arena *arena, const char *name, const char *value);
// An object or an array, by its `brackets`, with one item on each line.
const char *json_block(Arena *arena, const char *brackets, StrList items);
