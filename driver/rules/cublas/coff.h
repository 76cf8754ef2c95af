// Windows has no `ld -r`, so nvccw adds a device link to an object itself. The format is that of
// Microsoft's "PE Format" specification.
#pragma once

#include "base/str.h"

// The first word of a post step that the engine runs itself, with coff_merge:
//     nvccw-merge OUTPUT OBJECT DEVICE_LINK LIBRARY...
// A library that is absent is skipped. Given OBJECT alone, the step copies it.
#define COFF_MERGE_STEP "nvccw-merge"
#define COFF_MERGE_FAILURE "error NW401: cannot add the device link to"

typedef LIST(Buffer) Buffers;

// Writes `object` with `device_link`, and the members of `libraries` that it needs. Their symbols
// become private, so a program can hold several such objects. The object stays relocatable: a later
// device link that includes it replaces this one. Returns why it could not, or NULL.
const char *coff_merge(Arena *arena, Buffer object, Buffer device_link, Buffers libraries,
                       Buffer *merged);
