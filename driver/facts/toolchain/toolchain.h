// The choice of a toolkit and a host compiler together. Refusals, doctor, `run` and `install` all
// ask here, so they cannot disagree.
#pragma once

#include "facts/compiler/compiler.h"
#include "facts/toolkit/releases.h"
#include "facts/toolkit/targets.h"
#include "facts/toolkit/toolkit.h"

typedef struct {
    Toolkit toolkit; // one that is not installed has only a version
    Architectures built;
    bool is_default;              // it is the one that a command gets
    bool has_compiler;            // it takes one that is installed
    const char *compiler_command; // on Windows, installs a toolset that it takes; may be NULL
} Toolchain;

// Zeros mean that there is no such need, or that it is unknown.
typedef struct {
    const Releases *releases;
    Platform platform;
    const char *pin, *compiler_pin; // "12.4", "gcc 12"
    Architectures asked;            // by the command
    Version oldest, newest;         // the releases that its code or its architectures allow
    Gpus gpus;
    Version driver, torch; // the CUDA releases that they are for
    Version glibc;
    Compilers compilers;       // the native ones
    LIST(Toolchain) installed; // the default first, if there is one
} Machine;

// The best installed pair if one meets the needs, and otherwise the least to install.
Toolchain toolchain_choose(Arena *arena, const Machine *machine);
// NULL if there is none.
const Toolchain *toolchain_default(const Machine *machine);
// A release as the table describes it.
Toolchain toolchain_of_release(Arena *arena, const Machine *machine, Version release);
// What the choice goes by, such as "the pin of CUDA 12.4".
StrList toolchain_needs(Arena *arena, const Machine *machine);
// The first of those that it does not meet, or NULL.
const char *toolchain_unmet_need(Arena *arena, const Machine *machine, const Toolchain *toolchain);
// Whether it meets them all, and builds every architecture that is asked for.
bool toolchain_would_do(Arena *arena, const Machine *machine, const Toolchain *toolchain);
// The release of gcc to install for it; 0 if it needs none, or `nvccw install` has none.
int toolchain_missing_gcc(const Machine *machine, const Toolchain *toolchain);
// "use CUDA 12.9, which is installed: set NVCCW_NVCC=..." It ends with the `nvccw install` line, if
// one is needed. NULL if no toolkit is better than the default.
const char *toolchain_advice(Arena *arena, const Machine *machine);
// The same, but NULL unless nothing need be installed.
const char *toolchain_installed_advice(Arena *arena, const Machine *machine);
// The machine, for a command that asks for this architecture alone, or for none if it is 0.
Machine machine_asking_for(Arena *arena, const Machine *machine, int architecture);
