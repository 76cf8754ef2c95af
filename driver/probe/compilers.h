// Finds gcc and clang, and has the toolkit's own header judge them.
#pragma once

#include "probe/prober.h"
#include "toolchain/facts.h"
#include "toolchain/pairing.h"

// `path` is absolute. On Windows this is studios_judge.
Compiler compilers_judge(const Prober *prober, const Facts *facts, const char *path,
                         const char *found_by);
// The newest major release of a rejected compiler's family that the header takes, or 0.
int compilers_newest_accepted(const Prober *prober, const Toolkit *toolkit,
                              const Compiler *rejected);
// The compilers that the user named as fallbacks: `preference`, CUDAHOSTCXX and CXX.
Compilers compilers_preferred(const Prober *prober, const Facts *facts, const char *preference);
// Adds those on PATH and in the usual folders.
void compilers_add_installed(const Prober *prober, const Facts *facts, Compilers *compilers);
// The C++ compilers in one folder.
StrList compilers_in_folder(const Prober *prober, const char *folder);
