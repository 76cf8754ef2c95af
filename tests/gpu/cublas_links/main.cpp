#include "parts.h"

#include <cstdio>
#include <cstdlib>
#include <vector>

#include <cuda_runtime.h>

static void check(cudaError_t status)
{
    if (status == cudaSuccess)
        return;
    fprintf(stderr, "%s\n", cudaGetErrorString(status));
    bool has_no_gpu = status == cudaErrorNoDevice || status == cudaErrorInsufficientDriver ||
                      status == cudaErrorStubLibrary;
    exit(has_no_gpu ? 77 : EXIT_FAILURE);
}

int main()
{
    const int n = 1 << 21; // enough to spread over the GPU, and the sums stay exact
    float *x, *results, found[2];
    cublasHandle_t *handle;
    check(cudaMalloc(&x, n * sizeof *x));
    check(cudaMalloc(&results, sizeof found));
    check(cudaMalloc(&handle, sizeof *handle));
    check(cudaMemset(results, 0, sizeof found));
    check(cudaMemcpy(x, std::vector<float>(n, -2).data(), n * sizeof *x, cudaMemcpyHostToDevice));

    make_handle(handle);
    dot(handle, n, x, results);
    sum(handle, n, x, results + 1);
    check(cudaGetLastError());
    check(cudaMemcpy(found, results, sizeof found, cudaMemcpyDeviceToHost));
    bool is_right = found[0] == 4.0f * n && found[1] == 2.0f * n;
    printf("dot %.0f, sum %.0f: %s\n", found[0], found[1], is_right ? "correct" : "WRONG");
    return is_right ? EXIT_SUCCESS : EXIT_FAILURE;
}
