// What libuv does not cover. The build links one of posix.c and windows.c; only os/ and main.c
// include this file.
#pragma once

#include "base/path.h"
#include "base/version.h"

#include <stdint.h>
#include <uv.h>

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
// Waits until a write would not block. False if a signal asked this process to stop meanwhile.
bool platform_wait_for_reader(int stream);
bool platform_is_same_stream(int a, int b);
// Whether this process was started with the signal ignored, as by nohup.
bool platform_ignores_signal(int signal_number);
void platform_block_signal(int signal_number);
// Once libuv handles SIGINT, makes platform_interrupt_was_typed work.
void platform_watch_interrupts(void);
// Whether the last SIGINT came from the terminal, which sends it to every process of the job.
bool platform_interrupt_was_typed(void);

// A child, and all that it starts.
typedef struct {
    union {
        uv_process_t process; // Windows
        uv_signal_t sigchld;  // POSIX
    };
    void (*on_exit)(uv_loop_t *loop, int64_t status, int signal_number);
    int pid;
    bool is_detached;           // POSIX: it has a session of its own
    void *job, *watcher_thread; // Windows: their job object, and the thread that fills it
} ProcessTree;

// As uv_spawn, with the tree's `on_exit` for the options' callback. On Windows, the tree then dies
// if this process does. options.args must have room for one more before its first.
int platform_spawn(uv_loop_t *loop, ProcessTree *tree, uv_process_options_t options);
// On POSIX it reaches only the child, unless that is detached. On Windows it always kills.
void platform_signal_tree(ProcessTree *tree, int signal_number);
// Lets the processes that remain keep running.
void platform_release_tree(ProcessTree *tree);
