// The probes of the whole machine.
#pragma once

#include "facts/facts.h"
#include "facts/probe.h"
#include "facts/toolchain/toolchain.h"

// The GPUs, the driver and, if `counts_torch`, the active PyTorch. `facts` gives the default
// toolkit, which may be absent, the compiler's pin, and perhaps a command.
Machine machine_probe_needs(const Prober *prober, const Facts *facts, bool counts_torch);
// Adds what is installed. `preference` is the host_compiler setting, or NULL.
void machine_probe_installed(const Prober *prober, const Facts *facts, const char *preference,
                             Machine *machine);
// For each library that `nvccw install` has for this release, the parent of its include and lib.
StrList machine_added_libraries(const Prober *prober, Version release);
