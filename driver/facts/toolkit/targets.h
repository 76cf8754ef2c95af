// The GPU architectures that a toolkit builds for, and the GPUs at hand. An architecture's number
// is its compute capability without the dot: 86 for sm_86.
#pragma once

#include "base/version.h"

typedef LIST(int) Architectures; // ascending

typedef struct {
    const char *name; // "NVIDIA H100"; NULL if unknown
    int architecture; // 0 if unknown
} Gpu;

typedef LIST(Gpu) Gpus;

typedef struct {
    Architectures built; // none unless the command names a target and nvcc gave its list
    Gpus gpus; // sought only when each of the command's targets is older than all of those
    // Under `nvccw run`, for a command that builds device code.
    Gpus present;
    Version driver;
} Targets;

// Each sm_NN in what `nvcc --list-gpu-code` or `nvcc --help` printed.
Architectures architectures_parse(Arena *arena, const char *text);
bool architectures_have(Architectures list, int number);
// "sm_75, sm_80, sm_86"
const char *architectures_text(Arena *arena, Architectures list);
// Lines of "NAME, 8.6", as nvidia-smi prints them.
Gpus gpus_parse(Arena *arena, const char *csv);
