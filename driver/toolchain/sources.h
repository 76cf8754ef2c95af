// What a line's inputs need of the build.
#pragma once

#include "base/str.h"

typedef enum {
    CALL_NONE,
    CALL_POSSIBLE, // in a branch of an unknown #if, or a function that nothing seems to use
    CALL_LIKELY,   // in a function that is used, going by names alone
    CALL_CERTAIN,  // no macro, template or optimiser can take it away
} Certainty;

// A call to cuBLAS from device code.
typedef struct {
    Certainty certainty;
    const char *routine, *file;
    int line;
    bool is_dropped; // in a __host__ __device__ function, where nvcc only warns and leaves it out
} DeviceCall;

typedef struct {
    DeviceCall call;            // the first of the surest
    const char *cublas_headers; // the include folder that has them, if the line names it
    int library_stamp; // the _MSC_VER in the toolkit's own cublas_device.lib; 0 if there is none
} Sources;
