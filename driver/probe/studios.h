// Finds the cl.exe of every Visual Studio, and judges them.
#pragma once

#include "probe/prober.h"
#include "toolchain/facts.h"

// `path` is absolute. A program that is no cl.exe is left unknown.
Compiler studios_judge(const Prober *prober, const Facts *facts, const char *path,
                       const char *found_by);
// Adds a cl.exe for `processor` from each toolset: that on PATH, then those that vswhere, the
// registry and the usual folders lead to.
void studios_add_installed(const Prober *prober, const Facts *facts, const char *processor,
                           Compilers *compilers);
// The range of _MSC_VER that the toolkit takes.
void studios_accepted_range(const Prober *prober, const Facts *facts, int *oldest, int *newest);
