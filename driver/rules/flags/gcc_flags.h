// The flags of gcc, clang and the linker that builds give to nvcc by mistake.
#pragma once

#include "rules/flags/flags.h"

typedef enum { FOR_COMPILER, FOR_LINKER } Recipient;

typedef struct {
    const char *patterns; // for str_matches_any
    Recipient recipient;
    bool takes_value; // as the next word
} GccFlag;

// NULL for any other word. None of the patterns matches an option that nvcc hides from its help.
const GccFlag *gcc_flag_find(const char *word);

// A flag that nvcc would stop at.
typedef struct {
    Arg *arg;
    const char *value; // the next word, if the flag takes it
} ForeignFlag;

typedef LIST(ForeignFlag) ForeignFlags;

// The command's foreign flags for one recipient, in order. Their values are removed from the
// command.
ForeignFlags gcc_flags_take(Plan *plan, Recipient recipient);
// For messages.
StrList foreign_flags_texts(Arena *arena, ForeignFlags flags);
