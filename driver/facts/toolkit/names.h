// The headers, names and PTX instructions that only some toolkits have: config/names.txt.
#pragma once

#include "base/version.h"

// Written by scripts/embed-names. Its words are the releases that were read,
// and then each section's [FIRST,LAST] and names.
extern const char indexed_names[];

// Of the releases that were read, the first and the last that have a name. Zeros if that is the
// oldest or the newest of them, since nothing is known beyond those.
typedef struct {
    Version first, last;
} Lifetime;

// `name` is as "<cuda/ptx>", "thrust::pair", "cudaLaunchKernelEx" or "ptx::movmatrix". True if
// `release` lacks it, going by the nearest releases that were read.
bool names_is_lacking(const char *name, Version release, Lifetime *lifetime);
