// The headers, names and PTX instructions that only some toolkits have: config/names.txt.
#pragma once

#include "base/version.h"

// Written by scripts/embed-names. Its words are the oldest and the newest release that were read,
// and then each section's [FIRST,LAST] and names.
extern const char indexed_names[];

// Of the releases that were read, the first and the last that have a name. Zeros if that is the
// oldest or the newest of them, since nothing is known beyond those.
typedef struct {
    Version first, last;
} Lifetime;

// `name` is as "<cuda/ptx>", "thrust::pair", "cudaLaunchKernelEx" or "ptx::movmatrix". All zeros if
// it is not in the index.
Lifetime names_lifetime(const char *name);
