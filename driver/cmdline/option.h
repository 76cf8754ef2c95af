// Recognising nvcc's options. Acting on them is the rules' job.
#pragma once

#include "base/version.h"

typedef enum {
    OPTION_UNKNOWN, // begins with a dash, and is not in the table
    OPTION_INPUT,   // not an option: a file
#define OPTION(id, ...) OPTION_##id,
#include "cmdline/options.def"
#undef OPTION
    OPTION_COUNT,
    FIRST_OPTION = OPTION_INPUT + 1,
} OptionId;

typedef enum {
    SHAPE_FLAG,  // no value
    SHAPE_VALUE, // one value, taken as it is
    SHAPE_LIST,  // values between commas; a backslash escapes, and quotes are kept
    SHAPE_PATHS, // values between commas; a backslash is itself, and quotes are dropped
} Shape;

// How far nvcc goes, in order.
typedef enum {
    PHASE_NONE,        // it only answers a query, or has no input
    PHASE_PREPROCESS,  // -E, -M
    PHASE_DEVICE_CODE, // -ptx, -cubin
    PHASE_COMPILE,     // -c, -dc, -fatbin, -lib
    PHASE_DEVICE_LINK, // -dlink
    PHASE_LINK,
} Phase;

typedef struct {
    const char *short_name, *long_name; // after one dash and after two
    Shape shape;
    Phase phase;          // the one that nvcc stops after, if the option sets it
    bool is_query;        // nvcc prints the answer and ignores the rest of the command
    bool can_join;        // -DNAME as well as -D NAME and -D=NAME
    bool takes_keyword;   // or a number: its value never has a blank
    bool takes_path;      // which is relative to the working folder
    bool takes_flags;     // for another program, so its value may begin with a dash
    bool selects_tools;   // the nvcc commands that nvccw adds to a build need it too
    bool affects_parsing; // those that read the build's sources need it too
    bool has_effect;      // it says which files are written, or starts a program
    bool is_host_flag;    // before `since`, it was only the host compiler's
    // Patterns for gcc's spellings with the value attached, which nvcc lacks.
    const char *gcc_joined;
    Version since; // the first release that documents it; zeros if that is before 10.1
} Option;

extern const Option options[OPTION_COUNT];

// The option that `word` spells, or OPTION_UNKNOWN. `*value` gets the value in the word, or NULL.
OptionId option_find(const char *word, const char **value);
// Whether any option would take `text` whole and unchanged.
bool option_is_one_value(const char *text);
// The values that nvcc makes of an option's text.
StrList option_values(Arena *arena, OptionId option, const char *text);
