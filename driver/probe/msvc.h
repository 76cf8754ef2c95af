// The part of host_probe that is Windows' own.
#pragma once

#include "cmdline/job.h"
#include "probe/prober.h"
#include "toolchain/facts.h"

// Given host->current, fills in host->msvc, and the candidates if they are needed or wanted.
void msvc_probe(const Prober *prober, const Facts *facts, const Cmdline *line,
                const char *preference, bool wants_candidates, Host *host);
