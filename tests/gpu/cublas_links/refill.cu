// Launches children and does not use cuBLAS, so nvccw does not change its compile. A cuBLAS call
// that did not wait for them would read a zero.

static __global__ void fill(int n, float *x, float value, long long delay)
{
    for (long long start = clock64(); clock64() - start < delay;)
        ;
    for (int i = threadIdx.x; i < n; i += blockDim.x)
        x[i] = value;
}

__device__ void refill(int n, float *x)
{
    x[0] = 0;
    fill<<<1, 256>>>(n, x, 0, 0);
    fill<<<1, 256>>>(n, x, -2, 50000000);
}
