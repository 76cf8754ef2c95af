// CUDA removed this header. What remains of its contents is in cuda_runtime.h.
#include <cuda_runtime.h>
