// Relays nvcc's output as it comes, until a line shows a symptom. The rest is then held back,
// since a repair may make it untrue. A message that is half written waits for its end, or a pause.
#pragma once

#include "os/fs.h"

enum { WATCH_LONGEST_LINE = 4096, WATCH_PAGE_BYTES = 64 << 10 };

typedef struct {
    char text[WATCH_LONGEST_LINE]; // the line so far, without its colour codes
    size_t length;
    enum { ESCAPE_NONE, ESCAPE_BEGUN, ESCAPE_PARAMETERS } escape;
    Buffer held;
} WatchedStream;

// The pairs of neighbouring characters in a text, hashed.
typedef struct {
    uint64_t bits[4];
} LetterPairs;

typedef struct {
    Arena *arena;
    bool may_run_program; // whose output may fit a symptom too, so a pause ends any holding
    StrList symptoms;     // patterns for str_matches

    StrList evidence; // the lines that fit one
    bool is_holding;
    WatchedStream streams[2];
    // The first page of lines is kept. The other two take turns, so that memory stays flat.
    Buffer pages[3];
    LIST(LetterPairs) pairs; // of each symptom, once there is output
} Watch;

// An OutputSink; `context` is the Watch.
bool watch_relay(void *context, Stream stream, const char *bytes, size_t count);
// Prints what was held. False if the reader has gone.
bool watch_release(Watch *watch);
// Takes in a last line that has no line end. Call it when the command has ended.
void watch_finish(Watch *watch);
// The lines that are not blank; of a long output, the first and the last.
StrList watch_lines(const Watch *watch);
