// The probes of host compilers.
#pragma once

#include "facts/facts.h"
#include "facts/probe.h"

// probe.c. Finds the compiler that nvcc would use and, if it will not do or `wants_candidates`, the
// others. `preference` is the host_compiler setting, or NULL.
Host host_probe(const Prober *prober, const Facts *facts, const Cmdline *line,
                const char *preference, bool wants_candidates);
// The compilers that the user named as fallbacks: `preference`, CUDAHOSTCXX and CXX.
Compilers host_preferred(const Prober *prober, const Facts *facts, const char *preference);

// gcc_probe.c, which serves clang too. Has the toolkit's own header judge an absolute `path`.
Compiler gcc_examine(const Prober *prober, const Toolkit *toolkit, const char *path,
                     const char *found_by);
// The newest major release of a rejected compiler's family that the header takes, or 0.
int gcc_newest_accepted(const Prober *prober, const Toolkit *toolkit, const Compiler *rejected);
// Adds those on PATH and in the usual folders.
void gcc_add_installed(const Prober *prober, const Toolkit *toolkit, Compilers *compilers);
// See Host.linker.
const Compiler *gcc_system_linker(const Prober *prober, const Toolkit *toolkit, const Host *host);
// The C++ compilers in one folder.
StrList gcc_in_folder(const Prober *prober, const char *folder);

// errors_probe.c. An error that a toolchain gives for every CUDA source is cached, until one of
// `files` or the compiler changes. It is recalled for commands that see the same system headers.
void toolchain_error_remember(const Prober *prober, const Facts *facts, const char *error,
                              StrList files);
Output toolchain_error_recall(const Prober *prober, const Facts *facts);
