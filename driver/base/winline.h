// A Windows program is given one line of text, and cuts it into arguments itself.
#pragma once

#include "base/str.h"

// As Microsoft's C runtime does, and so nvcc.exe and cl.exe. `line` has no program at its start.
StrList winline_split(Arena *arena, const char *line);
// Cuts the program's name, in which a backslash escapes nothing, from the start of `*line`.
const char *winline_take_program(Arena *arena, const char **line);
// `line` with a slash for each backslash that ends a quoted folder, and would escape the quote.
const char *winline_close_folders(Arena *arena, const char *line);
