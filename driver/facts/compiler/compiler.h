// A host compiler, as one toolkit sees it.
#pragma once

#include "facts/msvc/toolset.h"

typedef enum { FAMILY_UNKNOWN, FAMILY_GCC, FAMILY_CLANG, FAMILY_MSVC } Family;

typedef enum {
    VERDICT_UNKNOWN,  // the probe proved nothing, so nvcc must be left to judge
    VERDICT_ACCEPTED, // by the toolkit's header
    VERDICT_REJECTED, // by an #error in that header
    VERDICT_NO_CXX,   // a gcc without its C++ front end
    VERDICT_ABSENT,
} Verdict;

typedef struct {
    const char *path;
    const char *found_by; // for messages: "PATH", "CXX", "-ccbin in NVCC_APPEND_FLAGS"
    bool is_preferred;    // the user named it as a fallback
    Verdict verdict;
    const char *rejection; // what the header or the compiler said, if it was not accepted

    Family family;
    Version version;
    const char *processor; // "x86_64"; NULL if unknown
    bool is_cross;         // that is not this machine's
    bool targets_linux;
    const char *libc_headers; // tells one sysroot from another; NULL if unknown

    // Of a cl.exe. Either of the last two rejects it.
    Toolset toolset;
    bool is_out_of_range; // by the toolkit's header
    Version stl_needs;    // the CUDA release that its STL asks for, if that is newer than ours
} Compiler;

typedef LIST(Compiler) Compilers;

// Drops the macros that compiler_read_probe does not look at.
const char *compiler_trim_probe(Arena *arena, const char *output);
// Fills in a compiler from what `-E -dM -v` of the toolkit's header printed.
void compiler_read_probe(Arena *arena, Compiler *compiler, const char *output, bool succeeded);
// "gcc"
const char *compiler_family_name(Family family);
// "gcc 12.2", or "MSVC 19.44 of Visual Studio 2022"; its path if it is unknown.
const char *compiler_title(Arena *arena, const Compiler *compiler);
// "gcc 12.2 (/usr/bin/g++-12)"
const char *compiler_name(Arena *arena, const Compiler *compiler);
// The first major release of a family that nvcc lets use the C++ of that year; 0 if any will do.
int compiler_first_with_dialect(Family family, int year);
bool compiler_lacks_dialect(const Compiler *compiler, int year);
// False only where the two are known to build against different C libraries.
bool compiler_shares_sysroot(const Compiler *a, const Compiler *b);
// `pin` is as "gcc 12", or NULL for any.
bool compiler_meets_pin(const Compiler *compiler, const char *pin);
