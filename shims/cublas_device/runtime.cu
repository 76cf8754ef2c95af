// One translation unit for all that has no precision: each costs seconds in CUDA's headers.
#include "handles.cuh"
#ifdef __CUDACC__
#include "children.cuh"
#include "jobs.cuh"
#endif
