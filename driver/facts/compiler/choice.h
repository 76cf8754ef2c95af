// The host compiler that nvcc would use for a command, and the choice of one to replace it.
#pragma once

#include "facts/msvc/msvc.h"

typedef struct Facts Facts;

// What the command asks of its host compiler.
typedef struct {
    Platform platform;
    const char *processor; // NULL if unknown
    bool targets_linux;
    int dialect;     // the year of the C++ asked for, or 0
    const char *pin; // the compiler that the project has pinned for CUDA sources, or NULL
    // For MSVC.
    bool is_checked;       // there is a CUDA source, and the version checks are not overridden
    bool is_whole_program; // /GL, whose objects link only with the toolset that made them
    int newest_known;      // the last _MSC_VER that the toolkit was made for, or 0
} CompilerNeed;

typedef struct {
    // The -ccbin or NVCC_CCBIN value in force; NULL if nvcc will look for its default.
    const char *request;
    // A spelling of `request` that nvcc can follow, when it cannot follow that one.
    const char *respelling;
    Compiler current;
    // nvcc asks the first compiler of the name on PATH for its version, and then runs the one in
    // its own folder. This is the one that it asks, when there are two.
    const Compiler *queried;
    CompilerNeed need;
    Compilers candidates; // sought only when `current` will not do
    // The range that the toolkit's header takes, as gcc's or clang's major release or as _MSC_VER.
    // Only a refusal needs it, so it is 0 unless the cache was bypassed.
    int oldest_accepted, newest_accepted;

    const Compiler *choice;      // the best candidate, or the current MSVC if that will do; or NULL
    const char *install;         // what the user should do, when there is no choice
    const char *install_command; // the command in that, if it is Visual Studio's or winget's
    const Compiler *linker;      // the system's g++, if `choice` is conda's and is only to compile
    Msvc msvc;
} Host;

// Why `candidate` cannot replace the current compiler, in a few words; NULL if it can.
const char *choice_objection(Arena *arena, const Host *host, const Compiler *candidate);
// The best candidate to which there is no objection, or NULL.
const Compiler *choice_best(Arena *arena, const Host *host);
// Sets `choice`, or else `install`.
void choice_make(Arena *arena, const Facts *facts, Host *host);
// What is wrong with the current cl.exe. `is_named` says that -ccbin gives its path.
MsvcFault choice_msvc_fault(const Host *host, bool is_named);
