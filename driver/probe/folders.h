// Looks at the folders that nvcc will write in.
#pragma once

#include "cmdline/job.h"
#include "toolchain/facts.h"

Folder folders_examine(Arena *arena, Platform platform, const char *path, const char *named_by);
// Those that this line's output, dependency file, pdb and kept files need.
Folders folders_for_outputs(Arena *arena, const Cmdline *line);
// The temp folder that nvcc will use; then, if it is in doubt or they are wanted, others.
Folders folders_for_temporaries(Arena *arena, const Env *env, bool wants_spares);
