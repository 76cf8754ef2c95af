// nvcc's whole command line: argv, the flag variables and the options files, in the order that
// nvcc reads them. Each argument keeps its spelling and its origin.
#pragma once

#include "base/env.h"
#include "cmdline/option.h"

typedef enum { ORIGIN_ARGV, ORIGIN_VARIABLE, ORIGIN_FILE } OriginKind;

typedef struct {
    OriginKind kind;
    const char *name; // for messages: "the command line", "NVCC_APPEND_FLAGS", "flags.rsp"
    bool has_byte_order_mark;
} Origin;

typedef struct {
    const char *text;
    const Origin *origin;
    bool is_expanded; // it names options files, and their words follow
} Word;

typedef LIST(Word) Words;

typedef enum { ARG_OPTION, ARG_UNKNOWN_OPTION, ARG_INPUT } ArgKind;

typedef struct {
    ArgKind kind;
    OptionId option;
    const char *value; // "" for a flag; the whole word of an input or an unknown option
    const Word *words; // one, or two when the value stands apart
    size_t word_count;
    const StrList *replacement; // an edit that cmdline_commit has yet to make
} Arg;

// Reads a file of at most `limit` bytes. Returns why it could not, or NULL.
typedef const char *FileReader(Arena *arena, const char *path, size_t limit, Buffer *contents);

typedef struct {
    Platform platform;
    FileReader *read;
    LIST(Arg) args;
    Arg **last; // by option, for cmdline_last
    // Set when part of the line is unknown to us, which forbids judging or editing the rest.
    const char *obscurity;
    bool is_doomed; // and nvcc is certain to fail on that part, without saying why

    Words additions;
    bool has_pending_edits;
    bool is_flattened; // an edit touched a variable or a file, so all words travel in argv
} Cmdline;

enum {
    CMDLINE_DEEPEST_FILE = 15, // nvcc's own limit
    CMDLINE_MOST_FILES = 4096,
    CMDLINE_MOST_FILE_BYTES = 4 << 20, // of all the line's files together
};

// `argv` leaves out the program. Pass a NULL `env` for a toolkit that has no flag variables.
Cmdline cmdline_parse(Arena *arena, Platform platform, StrList argv, const Env *env,
                      FileReader *read);

// The one that counts, since the last wins; NULL if there is none.
Arg *cmdline_last(const Cmdline *line, OptionId option);
bool cmdline_has(const Cmdline *line, OptionId option);
// Whether the line has an option that only the toolkit's own help can vouch for.
bool cmdline_has_doubtful_option(const Cmdline *line);
// As the user wrote it, for messages, with its origin unless that is argv.
const char *arg_text(Arena *arena, const Arg *arg);

// Edits wait for cmdline_commit, so that a loop over the arguments can make any number.
// New words are parsed like the user's.
void cmdline_replace(Arena *arena, Cmdline *line, Arg *arg, StrList words);
void cmdline_remove(Arena *arena, Cmdline *line, Arg *arg);
void cmdline_set_value(Arena *arena, Cmdline *line, Arg *arg, const char *value);
// Adds words after the user's argv, where they outrank all but NVCC_APPEND_FLAGS.
void cmdline_add(Arena *arena, Cmdline *line, StrList words);
// Makes the edits, and invalidates every Arg pointer.
void cmdline_commit(Arena *arena, Cmdline *line);

// The argv that gives nvcc this line, and the variables that `env` must then lose.
StrList cmdline_render(Arena *arena, const Cmdline *line, Env *env);
