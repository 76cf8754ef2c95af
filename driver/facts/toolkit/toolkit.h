// An installed CUDA toolkit, and the reading of what its nvcc says.
#pragma once

#include "base/version.h"

typedef enum { PACKAGING_NVIDIA, PACKAGING_CONDA, PACKAGING_DEBIAN, PACKAGING_PIP } Packaging;

typedef struct {
    const char *nvcc;        // absolute; what we start
    const char *found_by;    // for messages: "PATH", "CUDA_HOME"
    Version version;         // zeros if nvcc would not say
    const char *bin;         // the folder of nvcc.profile, which is not nvcc's if that is a script
    const char *host_config; // the header that checks the host compiler; NULL if not found
    const char *help;        // `nvcc --help`; NULL unless cmdline_needs_help
    const char *device_runtime; // on Windows, cudadevrt.lib; NULL if not found
    Packaging packaging;
    bool names_compiler; // it is a script that passes a -ccbin of its own
} Toolkit;

Version toolkit_parse_version(const char *version_output);
// "CUDA 12.4"
const char *toolkit_name(Arena *arena, const Toolkit *toolkit);
// The line of `help` that introduces a long option, from after its name; NULL if there is none.
const char *toolkit_help_entry(Arena *arena, const Toolkit *toolkit, const char *long_name);
