// What `nvccw install` can get, and where it keeps it.
#pragma once

#include "facts/toolkit/toolkit.h"

// In the data folder. It has a link for each complete install: cuda-12.9, gcc-14 or cublas-12.9.
// The number is the version of this layout.
#define TOOLCHAINS_FOLDER "toolchains-1"

// A library that NVIDIA's installer has, and a smaller install of the toolkit may lack.
typedef struct {
    const char *name;    // for `nvccw install`
    const char *package; // conda-forge's
    const char *wheel;   // PyPI's, after "nvidia-"
    const char *headers; // patterns; the first is a file's name
    const char *flags;   // patterns; the first, if any, is a whole -l
} CudaLibrary;

// Ends with a row of NULLs.
extern const CudaLibrary cuda_libraries[];

// "the conda package libcublas-dev": what adds it to a toolkit of this kind.
const char *packages_for_library(Arena *arena, const Toolkit *toolkit, const CudaLibrary *library);
// The release of gcc to install: that of a `pin` such as "gcc 12", or else `newest`. 0 if that
// is too new for the toolkit, or conda-forge may not have it.
int packages_gcc(const char *pin, int newest);
