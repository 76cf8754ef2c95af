// The flags that a command passes on to the host compiler and linker.
#pragma once

#include "cmdline/cmdline.h"

// One flag in the value of an argument.
typedef struct {
    Arg *arg;
    size_t start, end; // its place in the value
    const char *text;  // without quotes; on Windows a leading - has become /
    bool is_split;     // a /Fd path with blanks and no quotes, which cl.exe would take in pieces
} HostFlag;

typedef LIST(HostFlag) HostFlags;

// Those in -Xcompiler, and the unknown options, which nvcc can be told to forward.
HostFlags host_flags_of(Arena *arena, const Cmdline *line);
// The same, and those in -Xlinker.
HostFlags host_flags_with_linker(Arena *arena, const Cmdline *line);
// The last that matches a pattern for str_matches_any, or NULL.
const HostFlag *host_flags_find(HostFlags flags, const char *patterns);
// Whether the host compiler gets such a flag. On Windows it also reads the variables CL and _CL_.
bool host_flags_have(Arena *arena, const Cmdline *line, const Env *env, const char *patterns);
// Whether -D or a host flag defines a macro. `text` is its name, or any part of NAME=value.
bool host_flags_define(Arena *arena, const Cmdline *line, const Env *env, const char *text);
// The path in the /Fd that counts, or NULL. It ends in a separator if it names a folder.
const char *host_flags_pdb(HostFlags flags);
// Whether cl.exe will write a pdb at all.
bool host_flags_write_pdb(HostFlags flags);
// Replaces one flag, and leaves the rest of its argument as it is. "" removes it. An argument takes
// one edit for each cmdline_commit.
void host_flags_replace(Arena *arena, Cmdline *line, const HostFlag *flag, const char *text);
