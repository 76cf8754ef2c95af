// Asks a toolkit for its GPU architectures, and the driver for its GPUs.
#pragma once

#include "cmdline/job.h"
#include "probe/prober.h"
#include "toolchain/facts.h"

// None if nvcc would not say.
Architectures targets_of_toolkit(const Prober *prober, const Toolkit *toolkit);
// None without a driver. `toolkit`, which may be NULL, has a tool that stands in for nvidia-smi.
Gpus targets_local_gpus(const Prober *prober, const Toolkit *toolkit);
// The newest CUDA that the driver runs; zeros without a driver.
Version targets_driver_version(const Prober *prober);
// As much as the rules need for this line.
Targets targets_probe(const Prober *prober, const Facts *facts, const Cmdline *line);
