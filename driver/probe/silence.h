// After nvcc.exe has failed without a word, tries what it depends on.
#pragma once

#include "cmdline/cmdline.h"
#include "probe/prober.h"
#include "toolchain/facts.h"

// `printed` is nvcc's output, and `env` what it ran in. Examines nothing if that was no silence.
Silence silence_examine(Prober prober, const Facts *facts, const Cmdline *line, const Env *env,
                        StrList printed);
