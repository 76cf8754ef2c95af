// Child processes.
#pragma once

#include "os/fs.h"

// The words of a command for cmd.exe are passed on unquoted, since it has rules of its own.
typedef struct {
    StrList argv;      // the first is the program's absolute path
    Env env;           // its folder counts on Windows alone; elsewhere the child keeps ours
    bool writes_utf16; // for process_capture, as cmd /u does
} Command;

typedef struct {
    const char *start_failure; // why it never ran, or NULL
    int64_t status;            // Windows uses all of 32 bits
    int signal;                // the one that killed it, or 0
    bool was_interrupted;      // nvccw itself was asked to stop
} Exit;

bool exit_is_success(Exit exit);

// Receives a child's output as it comes. Returning false closes that stream. A count of 0 says
// that the child has paused.
typedef bool OutputSink(void *context, Stream stream, const char *bytes, size_t count);

// Runs a command in our place: it has our stdin, descriptors and signals, and sees a terminal
// wherever we do. Its messages go through `sink`; with none, they go straight to our streams.
Exit process_run(Arena *arena, const Command *command, OutputSink *sink, void *context);

// Runs a command aside, and collects its stdout followed by its stderr. After `seconds`, or when
// nvccw is told to stop, it is killed with all that it started.
Exit process_capture(Arena *arena, const Command *command, unsigned seconds, const char **output);
