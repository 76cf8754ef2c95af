// A header's own check of versions, decided without a compiler. cl.exe cannot be asked: it needs an
// environment first, and the STL's check is a static_assert that only nvcc's front end sees.
#pragma once

#include "base/str.h"

// Whether the preprocessor would reach the first `marker`, a word outside comments, in `header`.
// Each of `macros` is NAME or NAME=number.
bool gate_stops(Arena *arena, const char *header, const char *marker, StrList macros);
