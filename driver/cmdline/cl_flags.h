// What a line passes on to cl.exe.
#pragma once

#include "cmdline/cmdline.h"

// One flag in the value of an -Xcompiler.
typedef struct {
    Arg *arg;
    size_t start, end; // its place in the value
    const char *text;  // without quotes, and beginning with / if it began with -
    bool is_torn;      // a path with blanks and no quotes, which cl.exe would take in pieces
} ClFlag;

typedef LIST(ClFlag) ClFlags;

// Whether `text`, which begins with a slash, is known as a flag of cl.exe's, or of link.exe's.
bool cl_flag_is_compilers(const char *text);
bool cl_flag_is_linkers(Arena *arena, const char *text);

ClFlags cl_flags_of(Arena *arena, const Cmdline *line);
// The last that fits a pattern for str_matches, or NULL.
const ClFlag *cl_flags_find(ClFlags flags, const char *pattern);
// Whether one fits there, or in the variables CL and _CL_, which cl.exe reads too.
bool cl_flags_have(Arena *arena, ClFlags flags, const Env *env, const char *pattern);
// The path in the /Fd that counts, or NULL. It ends in a separator if it names a folder.
const char *cl_flags_pdb(ClFlags flags);
// Whether cl.exe will write a pdb at all.
bool cl_flags_write_pdb(ClFlags flags);
// Replaces one flag, and leaves the rest of its argument as it is. "" removes it.
void cl_flags_replace(Arena *arena, Cmdline *line, const ClFlag *flag, const char *text);
