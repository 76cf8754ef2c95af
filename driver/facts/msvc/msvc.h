// The state of the cl.exe that nvcc would use, and of the shell that would start it.
#pragma once

#include "facts/compiler/compiler.h"

#define STL_OVERRIDE "_ALLOW_COMPILER_AND_STL_VERSION_MISMATCH"

typedef enum {
    MSVC_USABLE,
    MSVC_ABSENT, // none is named, and none is on PATH
    MSVC_STALE,  // the one that is named is not there
    MSVC_UNSUPPORTED,
    MSVC_WRONG_TARGET,
    MSVC_NOT_PINNED,
} MsvcFault;

// Of the variables that a toolset needs.
typedef enum {
    VCVARS_UNKNOWN, // not examined
    VCVARS_PRESENT, // PATH and INCLUDE are the toolset's already
    VCVARS_CAPTURED,
    VCVARS_FAILED,
} VcvarsState;

typedef struct {
    MsvcFault fault;
    bool overrides_toolkit_check, overrides_stl_check;
    // Of the chosen compiler.
    bool is_on_path; // it is the first cl.exe there
    VcvarsState vcvars;
    Variables variables; // what its vcvars sets
} Msvc;

typedef enum {
    SHELL_UNKNOWN, // not examined
    SHELL_STAYS,   // its commands run in our working folder
    SHELL_MOVES,
    SHELL_FAILS,
} ShellState;

// The cmd.exe through which nvcc starts its tools. It runs the user's AutoRun command first.
typedef struct {
    ShellState state;
    const char *program;
    const char *autorun, *autorun_key; // NULL if there is none
} Shell;

// cl.exe cannot be asked for these two checks: it needs its variables first, and the STL's check is
// a static_assert that only nvcc's front end sees. So the headers' text is read.

// Whether a toolkit's host_config.h refuses this _MSC_VER.
bool msvc_toolkit_refuses(Arena *arena, const char *host_config, int number);
// The CUDA release that a toolset's STL asks for; zeros if it takes this one.
Version msvc_stl_needs(Arena *arena, const char *yvals_core, Version cuda);
