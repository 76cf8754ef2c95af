// All that the rules may know of the machine. The probes gather it.
#pragma once

#include "facts/compiler/choice.h"
#include "facts/folders.h"
#include "facts/output.h"
#include "facts/scan/scan.h"
#include "facts/toolchain/toolchain.h"

// What was tested after nvcc.exe failed without a message.
typedef struct {
    bool is_examined;
    Folder unwritable; // the first file or folder that is; zeros if there is none
    Shell shell;
    bool is_compiler_silent; // cl.exe does not even print its banner
} SilentFailure;

struct Facts {
    // Known before the command is read.
    Releases releases;
    Toolkit toolkit;
    const char *shim_dir;    // where shims are unpacked
    const char *library_dir; // where the libraries built from them are kept

    // These depend on the command, and are zeros until its spelling has been repaired.
    const Cmdline *line;      // the command that they were gathered for
    bool builds_library;      // of ours, from CUDA sources, though the command only links
    const char *compiler_pin; // "gcc 12", or NULL
    Host host;
    Targets targets;
    Sources sources;
    Folders outputs;
    Folders temps; // nvcc's, then cl.exe's, then those that could replace them
    Shell shell;
    Output toolchain_errors; // which this toolchain gave for another source

    StrList added_libraries;      // after a failure; see machine_added_libraries
    const Machine *machine;       // NULL until a rule asks for it; see plan_machine
    SilentFailure silent_failure; // in STAGE_ADVICE
};

// What toolkits.ini says of the toolkit in use.
static inline int facts_release(const Facts *facts, ReleaseFact fact)
{
    return releases_fact(&facts->releases, facts->toolkit.version, fact);
}
