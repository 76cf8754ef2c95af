// The probes of Visual Studio and of Windows' shell.
#pragma once

#include "facts/facts.h"
#include "facts/probe.h"

// probe.c. The part of host_probe that follows finding host->current.
void msvc_probe(const Prober *prober, const Facts *facts, const Cmdline *line,
                const char *preference, bool wants_candidates, Host *host);

// toolsets_probe.c. `path` is absolute. A program that is no cl.exe is left unknown.
Compiler toolsets_examine(const Prober *prober, const Facts *facts, const char *path,
                          const char *found_by);
// Adds a cl.exe for `processor` from each toolset: that on PATH, then those that vswhere, the
// registry and the usual folders lead to.
void toolsets_add_installed(const Prober *prober, const Facts *facts, const char *processor,
                            Compilers *compilers);
// Sets the range of _MSC_VER that the toolkit takes.
void toolsets_find_accepted(const Prober *prober, const Facts *facts, Host *host);

// vcvars_probe.c. Whether a value of INCLUDE, which may be NULL, holds the toolset's own headers.
bool vcvars_includes(Arena *arena, const char *include, const Toolset *toolset);
// What the compiler's vcvars script sets. Empty if that is absent, or sets up another toolset.
Variables vcvars_capture(const Prober *prober, const Compiler *compiler);

// shell_probe.c. Starts the shell in `start`, if it has an AutoRun command or `is_suspect`.
Shell shell_probe(const Prober *prober, const char *start, bool is_suspect);
// The folder of the MSBuild project, if a shell has moved this call out of it; otherwise NULL.
const char *shell_lost_project(const Prober *prober);
// If nvcc.exe failed in `env` and its `output` says nothing, tests what it depends on.
SilentFailure shell_examine_failure(Prober prober, const Facts *facts, const Cmdline *line,
                                    const Env *env, Output output);
