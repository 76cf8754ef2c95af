// The one reader of what nvcc and its tools print.
#pragma once

#include "base/str.h"

typedef enum {
    MESSAGE_OTHER,
    MESSAGE_ERROR,
    MESSAGE_REMARK, // a warning, a note, or context such as "In function 'f':"
} MessageKind;

// A line that is neither indented nor an echo of the source, with the lines that belong to it.
// All the texts are without colour, and every kind of quote in them has become '.
typedef struct {
    MessageKind kind;
    const char *text;
    const char *notes; // the indented lines, as "argument types are: (char *, int)"
    const char *code;  // the echoed source, without its comments and literals
} Message;

typedef LIST(Message) Output;

// The part of a build that an error comes from, in order.
typedef enum {
    STEP_START,     // options and preprocessing, which stop at their first error
    STEP_FRONT_END, // nvcc's; cl.exe's errors have the same form
    STEP_HOST_COMPILER,
    STEP_LINK, // ptxas too
} Step;

Output output_read(Arena *arena, const char *bytes, size_t count);
void output_extend(Arena *arena, Output *output, Output more);
// Whether one line, as a tool printed it, reports an error.
bool output_is_error_line(const char *bytes, size_t count);
// `bytes` without the messages that `earlier` has too.
Buffer output_without(Arena *arena, Buffer bytes, Output earlier);

// `patterns` are for str_matches, and have line ends between them. A remark matches only a pattern
// that has the word "warning" or "note". The text of an #error or a static_assert matches only one
// that has a # before it. Echoed source is never searched.
bool message_matches(const Message *message, const char *patterns);
// The first message that matches, or NULL.
const Message *output_find(Output output, const char *patterns);
const Message *output_first_error(Output output);
// Whether a message has exactly this text.
bool output_has(Output output, const char *text);

Step message_step(const Message *error);
// The first name in quotes, or "".
const char *message_quoted(Arena *arena, const char *text);
// The file of "k.cu(3): error: ..." or of "k.cpp:3:1: error: ...". `line` may be NULL.
const char *message_place(Arena *arena, const Message *message, int *line);
