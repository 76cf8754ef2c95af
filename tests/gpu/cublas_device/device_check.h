// Checks that are made inside kernels.
#pragma once

#include "check.h"

#include <cublas_v2.h>

static __device__ int failed_line;
#define EXPECT(...) ((__VA_ARGS__) ? 0 : atomicCAS(&failed_line, 0, __LINE__))

static bool kernels_pass()
{
    int line, none = 0;
    require(cudaGetLastError());
    require(cudaDeviceSynchronize());
    require(cudaMemcpyFromSymbol(&line, failed_line, sizeof line));
    require(cudaMemcpyToSymbol(failed_line, &none, sizeof none));
    if (line)
        current_case += ", at line " + std::to_string(line);
    return !line;
}

#define RUN(...)                                                                                   \
    do {                                                                                           \
        begin_case(#__VA_ARGS__);                                                                  \
        __VA_ARGS__;                                                                               \
        CHECK(kernels_pass());                                                                     \
    } while (0)

static __device__ cublasHandle_t new_handle()
{
    cublasHandle_t handle = nullptr;
    EXPECT(cublasCreate(&handle) == CUBLAS_STATUS_SUCCESS);
    return handle;
}

// For a launch that will fail, CUDA's device runtime hands out a parameter buffer that memcheck
// does not know. It objects to that in any program, so such cases are left out under it.
inline bool under_memcheck()
{
    return std::getenv("MEMCHECK") != nullptr;
}

inline int multiprocessors()
{
    int count;
    require(cudaDeviceGetAttribute(&count, cudaDevAttrMultiProcessorCount, 0));
    return count;
}

template <class T> class Zeroed
{
    T *address;

  public:
    explicit Zeroed(size_t count)
    {
        require(cudaMalloc(&address, count * sizeof(T)));
        require(cudaMemset(address, 0, count * sizeof(T)));
    }
    Zeroed(const Zeroed &) = delete;
    ~Zeroed()
    {
        cudaFree(address);
    }
    operator T *() const
    {
        return address;
    }
};
