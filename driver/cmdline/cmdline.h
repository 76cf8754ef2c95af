// nvcc's whole command line: argv, the flag variables and the options files, in the order that
// nvcc reads them. Each argument keeps its spelling and its origin.
#pragma once

#include "base/env.h"
#include "cmdline/option.h"

#define PREPEND_VARIABLE "NVCC_PREPEND_FLAGS"
#define APPEND_VARIABLE "NVCC_APPEND_FLAGS"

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

typedef struct Arg {
    OptionId option;
    unsigned word_count; // one, or two when the value is a word of its own
    const Word *words;
    const char *value;          // "" for a flag; the whole word of an input or an unknown option
    const StrList *replacement; // an edit that cmdline_commit has yet to make
    struct Arg *next;           // the next argument with the same option
} Arg;

// Reads a file of at most `limit` bytes. Returns why it could not, or NULL.
typedef const char *FileReader(Arena *arena, const char *path, size_t limit, Buffer *contents);

typedef struct {
    Platform platform;
    FileReader *read;
    LIST(Arg) args;
    bool has_other_origin; // some words come from a variable or a file
    Arg **first, **last;   // indexed by option
    // Set when part of the command cannot be read. No rule may then judge or edit the rest.
    const char *parse_error;
    bool is_fatal; // nvcc will fail on that part too, without saying why

    Words additions;
    bool has_pending_edits;
    bool is_flattened; // an edit touched a variable or a file, so all words travel in argv
} Cmdline;

enum {
    CMDLINE_DEEPEST_FILE = 15, // nvcc's own limit
    CMDLINE_MOST_FILES = 4096,
    CMDLINE_MOST_FILE_BYTES = 4 << 20, // of all the command's files together
};

// `argv` leaves out the program. Pass a NULL `env` for a toolkit that has no flag variables.
Cmdline cmdline_parse(Arena *arena, Platform platform, StrList argv, const Env *env,
                      FileReader *read);

// Runs the next statement with `name` pointing at each argument that has this option, in order.
// A declared name cannot be put in parentheses. NOLINTBEGIN(bugprone-macro-parentheses)
#define CMDLINE_EACH(name, line, option)                                                           \
    for (Arg *name = (line)->first[option]; name; name = name->next)
// NOLINTEND(bugprone-macro-parentheses)

// The one that counts, since the last wins; NULL if there is none.
Arg *cmdline_last(const Cmdline *line, OptionId option);
bool cmdline_has(const Cmdline *line, OptionId option);
// The value of the last one, or NULL.
const char *cmdline_value(const Cmdline *line, OptionId option);
// The values of them all, cut at commas as nvcc cuts them.
StrList cmdline_values(Arena *arena, const Cmdline *line, OptionId option);
// The argument that follows `arg`, or NULL.
Arg *cmdline_after(const Cmdline *line, Arg *arg);
// Whether the command has an option that must be checked against the toolkit's own --help.
bool cmdline_needs_help(const Cmdline *line);
// As the user wrote it, for messages, with its origin unless that is argv.
const char *arg_text(Arena *arena, const Arg *arg);

// Edits wait for cmdline_commit, so that a loop over the arguments can make any number.
// New words are parsed like the user's.
void cmdline_replace(Arena *arena, Cmdline *line, Arg *arg, StrList words);
void cmdline_remove(Arena *arena, Cmdline *line, Arg *arg);
void cmdline_set_value(Arena *arena, Cmdline *line, Arg *arg, const char *value);
// Makes `value` the one in force: in place of the last one's, or else after `name` at the end.
void cmdline_set(Arena *arena, Cmdline *line, OptionId option, const char *name, const char *value);
// Adds words after the user's argv, where they outrank all but NVCC_APPEND_FLAGS.
void cmdline_add(Arena *arena, Cmdline *line, StrList words);
// Makes the edits, and invalidates every Arg pointer.
void cmdline_commit(Arena *arena, Cmdline *line);

// `programs`, and then the argv that gives nvcc this command. Unsets the flag variables in `env` if
// argv replaces them.
StrList cmdline_render(Arena *arena, StrList programs, const Cmdline *line, Env *env);
