// The host compiler that nvcc would use for a line, and the others that it could.
#pragma once

#include "toolchain/msvc.h"

typedef struct {
    // The -ccbin or NVCC_CCBIN value in force; NULL if nvcc will look for its default.
    const char *request;
    // A spelling of `request` that nvcc can follow, when it cannot follow that one.
    const char *respelling;
    Compiler current;
    // nvcc measures the first compiler of the name on PATH, and then runs the one in its own
    // folder. This is the measured one, when there are two.
    const Compiler *measured;
    // The others. They are sought only when `current` will not do or a build has failed.
    Compilers candidates;
    // The newest major release of current's family that the header takes. Only a refusal needs
    // it, so it is 0 in cached facts.
    int newest_accepted;
    Msvc msvc; // on Windows
} Host;
