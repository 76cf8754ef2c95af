// Child processes.
#pragma once

#include "os/fs.h"

// The words of a command for cmd.exe are passed on unquoted, since it has rules of its own.
typedef struct {
    StrList argv; // the first is the program's absolute path
    Env env;      // its folder counts on Windows alone; elsewhere the child keeps ours
    // With a timeout, it runs in the background: it has no stdin and no terminal, and it is killed
    // with all its descendants when the time is up or nvccw is told to stop.
    unsigned timeout_seconds;
    bool keeps_stdout; // its stdout is ours and is not read, unless stderr goes to the same place
    // Once a signal has asked us to stop, more of them must not end us before we have tidied up.
    bool blocks_later_signals;
    bool writes_utf16; // for process_capture, as cmd /u does
} Command;

typedef struct {
    const char *start_failure; // why it never ran, or NULL
    int64_t status;            // Windows uses all of 32 bits
    int signal;                // the one that killed it, or 0
    bool has_timed_out;
    bool was_interrupted; // nvccw itself was asked to stop
} Exit;

bool exit_is_success(Exit exit);

enum { PROCESS_TICK_MILLISECONDS = 500 };

// Receives a child's output as it comes. Returning false closes that stream. A call with a count
// of 0 is a tick, which follows any output within PROCESS_TICK_MILLISECONDS.
typedef bool OutputSink(void *context, Stream stream, const char *bytes, size_t count);

// Runs a command in our place: it has our stdin, descriptors and signals, and sees a terminal
// wherever we do. Its output goes through `sink`; with none, straight to our streams.
Exit process_run(Arena *arena, const Command *command, OutputSink *sink, void *context);

// Runs a command with this timeout, and collects its stdout followed by its stderr.
Exit process_capture(Arena *arena, Command command, unsigned timeout_seconds, const char **output);
