// Reads a line's CUDA sources and their headers. What cannot be read is left to the compiler.
#pragma once

#include "cmdline/job.h"
#include "probe/prober.h"
#include "toolchain/facts.h"

// Cheap enough for every compile: it scans only a source that a glance finds suspect.
Sources sources_probe(const Prober *prober, const Facts *facts, const Cmdline *line);
// Scans every source.
DeviceCall sources_scan(const Prober *prober, const Cmdline *line);
