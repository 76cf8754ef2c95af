// Windows starts no command of over 32,767 characters, and Linux usually none of over 2 MB.
#pragma once

#include "os/process.h"

// Moves the arguments of a command that is too long, from `first` on, into options files. Returns
// those files, for the caller to remove.
StrList long_command_shorten(Arena *arena, Command *command, size_t first);
