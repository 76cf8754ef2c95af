#pragma once

#include "cmdline/job.h"
#include "probe/prober.h"
#include "toolchain/facts.h"

Targets targets_probe(const Prober *prober, const Facts *facts, const Cmdline *line);
