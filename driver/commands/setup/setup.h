// The parts of `nvccw setup`.
#pragma once

#include "engine/planner.h"

typedef enum { ENTRY_FOLDER, ENTRY_LINK, ENTRY_COPY, ENTRY_TEXT } EntryKind;

typedef struct {
    EntryKind kind;
    const char *name;   // from the root, with forward slashes: "bin/nvcc"
    const char *source; // the path to link to or copy, or the text
    bool is_dll;        // a large copy, which gives way to a file that the user put there
} Entry;

// A folder comes before what it holds.
typedef LIST(Entry) Entries;

// layout.c. What a root holds, whichever way the real toolkit was installed. The planner's toolkit
// must have had its parts located. Warns of what had to be left out. A plain root adds nothing to
// the toolkit's headers and libraries.
Entries layout_entries(const Planner *planner, const char *root, bool is_plain);

// manifest.c. Makes `root`, a real path, hold `entries` in place of what an earlier setup put
// there. It lists all that it makes, and changes nothing else. False, after saying why, if it
// cannot.
bool manifest_apply(Invocation *invocation, const char *root, Entries entries);
// The path of an entry, or of any name with forward slashes under `folder`.
const char *setup_path(const Invocation *invocation, const char *folder, const char *name);
