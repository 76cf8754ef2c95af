// All the code that does not depend on the precision. It is one translation unit, because each unit
// takes seconds to parse CUDA's headers.
#include "handles.cuh"
#ifdef __CUDACC__
#include "children.cuh"
#include "jobs.cuh"
#endif
