// All that the rules may know of the machine. probe/ gathers it; nothing here does I/O.
#pragma once

#include "toolchain/folder.h"
#include "toolchain/host.h"
#include "toolchain/releases.h"
#include "toolchain/shell.h"
#include "toolchain/sources.h"
#include "toolchain/targets.h"
#include "toolchain/toolkit.h"

// What was tried after nvcc.exe failed without a word.
typedef struct {
    bool is_examined;
    Folder locked; // the first file or folder that cannot be written; zeros if all can
    Shell shell;
    bool is_compiler_mute;
} Silence;

typedef struct {
    // Known before the line is read.
    Releases releases;
    Toolkit toolkit;
    const char *store; // the folder for shims, and for what is built from them

    // These depend on the line, and are zeroed until its spelling has been mended.
    Host host;
    Targets targets;
    Sources sources;
    Folders outputs;
    Folders temps; // nvcc's, then cl.exe's, then spares, which nothing names
    Shell shell;

    Silence silence; // in STAGE_FAILURE
} Facts;

int facts_trait(const Facts *facts, Trait trait);
