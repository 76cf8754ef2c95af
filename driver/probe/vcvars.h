// Runs a toolset's vcvars script once, and remembers what it set.
#pragma once

#include "probe/prober.h"
#include "toolchain/compiler.h"

// Whether a value of INCLUDE, which may be NULL, holds the toolset's own headers.
bool vcvars_includes(Arena *arena, const char *include, const Toolset *toolset);
// Empty if the script is absent, or does not lead to this compiler's toolset.
Variables vcvars_capture(const Prober *prober, const Compiler *compiler);
