#include <cuda.h>
#include <cuda_runtime_api.h>

#include "runtime.h"

int c_clock(void)
{
    struct cudaDeviceProp properties;
    if (cudaGetDeviceProperties(&properties, 0) || cudaThreadSynchronize())
        return -1;
    return properties.clockRate;
}

int c_context_flags(unsigned flags)
{
    CUcontext old_way, new_way;
    if (cuCtxCreate(&old_way, flags, 0) || cuCtxGetFlags(&flags) || cuCtxDestroy(old_way) ||
        cuCtxCreate(&new_way, NULL, 0, 0) || cuCtxDestroy(new_way))
        return -1;
    return (int)(flags & CU_CTX_SCHED_MASK);
}
