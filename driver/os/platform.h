// What libuv does not cover. The build links one of posix.c and windows.c; only os/ and main.c
// include this file.
#pragma once

#include "base/path.h"
#include "base/version.h"

#include <stdint.h>

Platform platform_current(void);
// Readies the process, and returns its arguments in UTF-8.
StrList platform_start(Arena *arena, int argc, char **argv);
// The text that those were cut from, without the program. NULL where there is none.
const char *platform_command_line(Arena *arena);
// Ends this process as the signal would have.
void platform_raise(int signal_number);

// Whether files of this owner may choose what we run: ours and the administrator's may.
bool platform_trusts_owner(uint64_t owner);
bool platform_may_write(const char *path);
// Waits to hold the open file alone. Closing it, or dying, lets go.
void platform_lock(int file);
Version platform_file_version(Arena *arena, const char *path);
const char *platform_registry_text(Arena *arena, const char *key, const char *name);
const char *platform_text_of_utf16(Arena *arena, const Buffer *bytes);

// Opens a terminal shaped like the one on `model`, read at ends[0] and written at ends[1].
bool platform_open_terminal(int model, int ends[2]);
// Whether the stream is a terminal that now takes colour codes.
bool platform_enable_colour(int stream);
// False if the stream is not one of those that need more than the bytes of UTF-8.
bool platform_print_to_console(int stream, const char *text);
bool platform_is_same_stream(int a, int b);
// Whether this process was started to outlive its terminal, as by nohup.
bool platform_ignores_hangup(void);

// A child, and all that it starts.
typedef struct {
    int pid;
    void *job, *warden; // Windows: what holds them, and the thread that puts them there
} ProcessTree;

// Call it as soon as the child has started. On Windows, the tree then dies if this process does.
void platform_hold_tree(ProcessTree *tree);
// On POSIX, the child must have been started detached.
void platform_signal_tree(const ProcessTree *tree, int signal_number);
// Lets what is left of it live on.
void platform_release_tree(ProcessTree *tree);
