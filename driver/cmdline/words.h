// Between text and words: nvcc's and gcc's ways of splitting, and a shell's way of quoting.
#pragma once

#include "base/path.h"

// Each appends to `words`, and returns false at a stray quote or backslash.
typedef bool Splitter(Arena *arena, Platform platform, const char *text, StrList *words);
Splitter words_from_options_file;
Splitter words_from_response_file; // as gcc reads @file, or cl on Windows
bool words_from_variable(Arena *arena, const char *text, StrList *words);

// `word` as it must be typed at the platform's shell: sh or cmd.
const char *word_for_shell(Arena *arena, Platform platform, const char *word);
