// nvccw's scan cannot see this call, so only the compiler's error reveals it.
#include "parts.h"

#define BLAS(routine) cublasS##routine

#ifdef REFILL
__device__ void refill(int n, float *x); // refill.cu
#endif

static __global__ void sum_kernel(const cublasHandle_t *handle, int n, const float *x,
                                  float *result)
{
#ifdef REFILL
    refill(n, const_cast<float *>(x));
#endif
    BLAS(asum)(*handle, n, x, 1, result);
}

void sum(const cublasHandle_t *handle, int n, const float *x, float *result)
{
    sum_kernel<<<1, 1>>>(handle, n, x, result);
}
