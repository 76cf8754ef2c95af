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
// Waits for an exclusive lock on the open file. Closing the file, or exiting, releases it.
void platform_lock(int file);
Version platform_file_version(Arena *arena, const char *path);
const char *platform_registry_text(Arena *arena, const char *key, const char *name);
const char *platform_text_of_utf16(Arena *arena, const Buffer *bytes);

// Opens a terminal shaped like the one on `model`, read at ends[0] and written at ends[1].
bool platform_open_terminal(int model, int ends[2]);
// Reads what is waiting at ends[0]. Returns 0 if nothing is.
size_t platform_read_terminal(int end, char *bytes, size_t size);
// Whether the stream is a terminal that now takes colour codes.
bool platform_enable_colour(int stream);
// False unless the stream is a Windows console, which needs UTF-16.
bool platform_print_to_console(int stream, const char *text);
bool platform_is_same_stream(int a, int b);
// Whether this process was started to outlive its terminal, as by nohup.
bool platform_ignores_hangup(void);

// A child, and all that it starts.
typedef struct {
    int pid;
    void *job, *watcher_thread; // Windows: their job object, and the thread that fills it
} ProcessTree;

// Call it as soon as the child has started. On Windows, the tree then dies if this process does.
void platform_hold_tree(ProcessTree *tree);
// On POSIX, the child must have been started detached.
void platform_signal_tree(const ProcessTree *tree, int signal_number);
// Lets the processes that remain keep running.
void platform_release_tree(ProcessTree *tree);
