// Makes a command harmless to try.
#pragma once

#include "cmdline/cmdline.h"

// Sends its output to `folder`, and drops the options that write other files or run the program.
// Relative paths still lead to its inputs.
void scratch_redirect(Arena *arena, Cmdline *line, const char *folder);
