// Which installed compiler should stand in for the one that nvcc would use.
#pragma once

#include "toolchain/compiler.h"

typedef struct {
    const Compiler *original;
    int dialect; // the year of the C++ asked for, or 0
} Need;

// Why `candidate` will not do, in a few words; NULL if it will.
const char *pairing_objection(Arena *arena, Need need, const Compiler *candidate);
// The user's preference first; then the original's family, then its sysroot, then the newest.
// NULL if none will do.
const Compiler *pairing_choose(Arena *arena, Need need, Compilers candidates);
// False only where the two are known to build against different C libraries.
bool pairing_shares_sysroot(const Compiler *a, const Compiler *b);
