#pragma once

#include "base/str.h"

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

// An ASCII name with none of these does no harm as a temp folder, on any platform.
#define TEMP_SUSPECTS " ,\"&^$`"
