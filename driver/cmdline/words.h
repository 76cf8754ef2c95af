// Between text and words: nvcc's two ways of splitting, and a shell's way of quoting.
#pragma once

#include "base/path.h"

// Each appends to `words`, and returns false where nvcc would stop at a stray quote or backslash.
bool words_from_options_file(Arena *arena, Platform platform, const char *text, StrList *words);
bool words_from_variable(Arena *arena, const char *text, StrList *words);

// `word` as it must be typed at the platform's shell: sh or cmd.
const char *word_for_shell(Arena *arena, Platform platform, const char *word);
