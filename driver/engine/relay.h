// Passes nvcc's output on, and keeps it for the rules. It knows no rule, only what an error is.
#pragma once

#include "facts/output.h"
#include "os/process.h"

typedef enum {
    RELAY_LIVE, // shows output at once
    // Shows it at the next tick, since an error may follow that makes it untrue: a linker warns
    // just before it fails. The first error line turns this into RELAY_HOLD.
    RELAY_UNTIL_ERROR,
    RELAY_HOLD, // shows nothing until relay_release
} RelayMode;

typedef struct {
    Buffer bytes;
    size_t shown, scanned; // how many have been written out, and searched for an error
    bool has_no_reader;
} RelayedStream;

typedef struct {
    Arena *arena;
    RelayMode mode;
    Output shown_before; // by an earlier attempt, so relay_release leaves it out
    bool has_failed_write;
    RelayedStream streams[2];
} Relay;

// Takes output, or a tick, as an OutputSink does. False once the stream's reader has gone.
bool relay_receive(Relay *relay, Stream stream, const char *bytes, size_t count);
// Shows what was held back, and makes the relay live.
void relay_release(Relay *relay);
// All that was received; of a very long output, the end.
Output relay_output(const Relay *relay);
// The part of that which has been shown.
Output relay_shown(const Relay *relay);
