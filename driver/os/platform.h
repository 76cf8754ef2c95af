// What libuv does not cover. The build links one of posix.c and windows.c; only os/ and main.c
// include this file.
#pragma once

#include "base/path.h"

#include <stdint.h>

Platform platform_current(void);
// Readies the process, and returns its arguments in UTF-8.
StrList platform_start(Arena *arena, int argc, char **argv);
// Ends this process as the signal would have.
void platform_raise(int signal_number);

// Whether files of this owner may choose what we run: ours and the administrator's may.
bool platform_trusts_owner(uint64_t owner);
// Waits to hold the open file alone. Closing it, or dying, lets go.
void platform_lock(int file);

// Opens a terminal shaped like the one on `model`, read at ends[0] and written at ends[1].
bool platform_open_terminal(int model, int ends[2]);
bool platform_is_same_stream(int a, int b);
// Whether this process was started to outlive its terminal, as by nohup.
bool platform_ignores_hangup(void);
// Signals a process that was started detached, and all that it started.
void platform_signal_tree(int pid, int signal_number);
