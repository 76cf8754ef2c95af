// Keeps a root on disk. It lists all that it makes, and changes or removes nothing else.
#pragma once

#include "cli/call.h"

typedef enum { ENTRY_FOLDER, ENTRY_LINK, ENTRY_COPY, ENTRY_TEXT } EntryKind;

typedef struct {
    EntryKind kind;
    const char *name;   // from the root, with forward slashes: "bin/nvcc"
    const char *source; // the path to link to or copy, or the text
} Entry;

// A folder comes before what it holds.
typedef LIST(Entry) Entries;

// Makes `root`, a real path, hold `entries` in place of what an earlier setup put there. False,
// after saying why, if it cannot.
bool folder_fill(Call *call, const char *root, Entries entries);
// The path of an entry, or of any name with forward slashes under `folder`.
const char *folder_path(const Call *call, const char *folder, const char *name);
