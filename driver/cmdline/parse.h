// What the parser shares with the editor.
#pragma once

#include "cmdline/cmdline.h"

extern const Origin argv_origin, prepend_origin, append_origin;

void words_push(Arena *arena, Words *words, StrList texts, const Origin *origin);
// Makes `words` the command's arguments.
void parse_words(Arena *arena, Cmdline *line, Words words);
