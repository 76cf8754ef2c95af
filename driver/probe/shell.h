// Finds out where Windows' shell runs its commands.
#pragma once

#include "probe/prober.h"
#include "toolchain/shell.h"

// Starts the shell in `start`. Unless `is_suspect`, one without an AutoRun is left unasked.
Shell shell_probe(const Prober *prober, const char *start, bool is_suspect);
// The folder of the MSBuild project, if a shell has carried this call out of it; otherwise NULL.
const char *shell_lost_project(const Prober *prober);
