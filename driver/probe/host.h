// Works out which host compiler nvcc would use for a line, and which others it could.
#pragma once

#include "cmdline/job.h"
#include "probe/prober.h"
#include "toolchain/facts.h"

// `preference` is the host_compiler setting, or NULL. `wants_candidates` seeks the others even if
// the current one looks fine.
Host host_probe(const Prober *prober, const Facts *facts, const Cmdline *line,
                const char *preference, bool wants_candidates);
