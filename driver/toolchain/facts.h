// All that the rules may know of the machine. probe/ gathers it; nothing here does I/O.
#pragma once

#include "toolchain/compiler.h"
#include "toolchain/releases.h"
#include "toolchain/toolkit.h"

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
} Host;

typedef enum {
    FOLDER_USABLE,
    FOLDER_ABSENT,    // and it can be made
    FOLDER_READ_ONLY, // `obstacle` is the folder, or the ancestor to make it in
    FOLDER_BLOCKED,   // `obstacle` is a file, at the folder's place or an ancestor's
} FolderState;

// A folder that nvcc will write in.
typedef struct {
    const char *path;
    const char *named_by; // for messages: "-o obj/k.o", "TMPDIR"
    FolderState state;
    const char *obstacle;
} Folder;

typedef LIST(Folder) Folders;

typedef struct {
    // Known before the line is read.
    Releases releases;
    Toolkit toolkit;
    // These depend on the line, and are zeroed until its spelling has been mended.
    Host host;
    Folders outputs;
    Folders temps; // the one that nvcc will use, then those that could replace it
} Facts;

int facts_trait(const Facts *facts, Trait trait);
