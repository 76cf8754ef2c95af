// A command of gcc's own, under `nvccw run`. The rules read nvcc's options, so they are given an
// nvcc command for the same job, and what they add to that is added to gcc's.
#pragma once

#include "cmdline/cmdline.h"

// `argv` is gcc's, with the program.
StrList host_command_as_nvcc(Arena *arena, StrList argv);
// `argv`, with what the rules have added to `line`. Our sources are under `shim_dir`.
StrList host_command_render(Arena *arena, StrList argv, const Cmdline *line, const char *shim_dir);
