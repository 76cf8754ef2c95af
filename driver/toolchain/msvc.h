// Which cl.exe a line should run with, and what it takes to get there.
#pragma once

#include "toolchain/compiler.h"

#define STL_OVERRIDE "_ALLOW_COMPILER_AND_STL_VERSION_MISMATCH"

// What is wrong with the cl.exe that nvcc would use.
typedef enum {
    MSVC_SOUND,
    MSVC_ABSENT, // none is named, and none is on PATH
    MSVC_STALE,  // the one that is named is not there
    MSVC_UNSUPPORTED,
    MSVC_WRONG_TARGET,
} MsvcFault;

typedef struct {
    const char *processor;
    int dialect;           // the year of the C++ asked for, or 0
    bool is_checked;       // the line has a CUDA source, and does not lift the version checks
    bool is_whole_program; // /GL: its objects link only with the very toolset that made them
    int newest_known;      // the last _MSC_VER that the toolkit was made for, or 0
} MsvcNeed;

typedef enum {
    SETUP_UNKNOWN, // nothing was asked
    SETUP_PRESENT, // PATH and INCLUDE are the toolset's already
    SETUP_CAPTURED,
    SETUP_FAILED,
} MsvcSetup;

typedef struct {
    MsvcNeed need;
    bool lifts_toolkit_check, lifts_stl_check;
    MsvcFault fault;
    const Compiler *choice; // the current one if it is sound; NULL if none will do
    bool is_on_path;        // `choice` is the first cl.exe there
    MsvcSetup setup;
    Variables variables; // what the vcvars of `choice` sets
    int oldest, newest;  // the range of _MSC_VER that the header takes; 0 in cached facts
} Msvc;

// Whether the text of a toolkit's host_config.h refuses this _MSC_VER.
bool msvc_toolkit_stops(Arena *arena, const char *host_config, int number);
// The CUDA release that a toolset's STL asks for; zeros if it takes this one.
Version msvc_stl_demand(Arena *arena, const char *yvals_core, Version cuda);

MsvcFault msvc_fault(const Compiler *current, bool is_named, MsvcNeed need);
// Why `candidate` cannot stand in for `current`, in a few words; NULL if it can.
const char *msvc_objection(Arena *arena, const Compiler *current, MsvcNeed need,
                           const Compiler *candidate);
// NULL if none can.
const Compiler *msvc_choose(Arena *arena, const Compiler *current, MsvcNeed need,
                            Compilers candidates);
