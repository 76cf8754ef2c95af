// Recognising nvcc's options. Acting on them is the rules' job.
#pragma once

#include "base/str.h"

typedef enum {
    OPTION_NONE,
#define OPTION(id, ...) OPTION_##id,
#include "cmdline/options.def"
#undef OPTION
    OPTION_COUNT,
} OptionId;

typedef enum {
    SHAPE_FLAG,  // no value
    SHAPE_VALUE, // one value, taken as it is
    SHAPE_LIST,  // values between commas; a backslash escapes, and quotes are kept
    SHAPE_PATHS, // values between commas; a backslash is itself, and quotes are dropped
} Shape;

typedef struct {
    const char *short_name, *long_name; // after one dash and after two
    Shape shape;
    bool can_join; // -DNAME as well as -D NAME and -D=NAME
} Option;

extern const Option options[OPTION_COUNT];

// The option that `word` spells, if any. `*value` gets the value within the word, or NULL.
OptionId option_find(const char *word, const char **value);
// Whether any option would take `text` whole and unchanged.
bool option_is_one_value(const char *text);
// The values that nvcc makes of an option's text.
StrList option_values(Arena *arena, OptionId option, const char *text);
