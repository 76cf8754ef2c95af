// The folders that nvcc will write in.
#pragma once

#include "cmdline/job.h"

typedef enum {
    FOLDER_USABLE,
    FOLDER_ABSENT,    // and it can be made
    FOLDER_READ_ONLY, // `obstacle` is the folder, or the ancestor to make it in
    FOLDER_BLOCKED,   // `obstacle` is a file, at the folder's place or an ancestor's
} FolderState;

typedef struct {
    const char *path;
    const char *named_by; // for messages: "-o obj/k.o", "TMPDIR"
    FolderState state;
    const char *obstacle;
} Folder;

typedef LIST(Folder) Folders;

// "does not exist"; NULL if it is usable.
static inline const char *folder_fault(const Folder *folder)
{
    static const char *const faults[] = {
        [FOLDER_ABSENT] = "does not exist",
        [FOLDER_READ_ONLY] = "is not writable",
        [FOLDER_BLOCKED] = "is not a folder",
    };
    return faults[folder->state];
}

// The rest are probes.
Folder folders_examine(Arena *arena, Platform platform, const char *path, const char *named_by);
// Those that this command's output, dependency file, pdb and kept files need.
Folders folders_for_outputs(Arena *arena, const Cmdline *line);
// The temp folder that nvcc will use; then, if it may be unusable or they are wanted, spare ones.
Folders folders_for_temporaries(Arena *arena, const Env *env, bool wants_spares);
// Makes a private folder in the first temp folder that allows it; or NULL.
const char *folders_make_temp(Arena *arena, const Env *env, const char *prefix);
