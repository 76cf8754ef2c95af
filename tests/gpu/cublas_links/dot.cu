#include "parts.h"

static __global__ void make_handle_kernel(cublasHandle_t *handle)
{
    cublasCreate(handle);
}

static __global__ void dot_kernel(const cublasHandle_t *handle, int n, const float *x,
                                  float *result)
{
    cublasSdot(*handle, n, x, 1, x, 1, result);
}

void make_handle(cublasHandle_t *handle)
{
    make_handle_kernel<<<1, 1>>>(handle);
}

void dot(const cublasHandle_t *handle, int n, const float *x, float *result)
{
    dot_kernel<<<1, 1>>>(handle, n, x, result);
}
