"""Valid sources that resemble what nvccw repairs. Each row is (release, flags, source)."""

CUBLAS = "#include <cublas_v2.h>\n"

OLD = {
    "own texture": (
        "12.9",
        "-c",
        """template <class T, int N = 1> struct texture { T texels[N]; };
template <class T, int N = 1> struct surface { T texels[N]; };
__device__ texture<float, 2> image;
__device__ surface<int> canvas;
template <class T> __device__ T tex1Dfetch(texture<T, 2> &t, int i) { return t.texels[i]; }
int cudaBindTexture(int *, int) { int unused; return 0; }
__global__ void k(float *p) { *p = tex1Dfetch(image, canvas.texels[0]); }
""",
    ),
    "own runtime calls": (
        "full",
        "-c",
        """#include <cuda.h>
#if CUDART_VERSION >= 13000
static cudaError_t cudaThreadSynchronize() { return cudaDeviceSynchronize(); }
#define cudaThreadExit cudaDeviceReset
#endif
struct Device { int clockRate, computeMode, memoryClockRate; };
enum { CUFFT_PARSE_ERROR };
auto prefetch = &cudaMemPrefetchAsync;
decltype(&cuCtxCreate) create;
int f(Device d) { return cudaThreadSynchronize() + cudaThreadExit() + d.clockRate; }
""",
    ),
    "comments and dead branches": (
        "full",
        "-ptx",
        """// __shfl(x, 0), texture<float> t;
#if __CUDACC_VER_MAJOR__ < 9
#include <math_functions.hpp>
#define SHUFFLE(x) __shfl(x, 0)
#else
#define SHUFFLE(x) __shfl_sync(~0u, x, 0)
#endif
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 600
__device__ double atomicAdd(double *p, double x) { return *p += x; }
#endif
#ifndef __CUDACC_VER_MAJOR__
int version = __CUDACC_VER__;
#endif
__global__ void k(double *p) { atomicAdd(p, SHUFFLE(*p)); /* __ballot(1) */ }
""",
    ),
    "own intrinsics and headers": (
        "full",
        "-Iown -ptx",
        """#include <nvToolsExt.h>
#include <texture_fetch_functions.h>
__device__ float saturate(float x) { return x > 255 ? 255 : x; }
__device__ int mul24(int a, int b) { return a * b; }
__device__ int __shfl(int x, int lane) { return __shfl_sync(~0u, x, lane); }
namespace thrust { template <class A, class R> struct unary_function {}; }
struct Twice : thrust::unary_function<int, int> {};
__global__ void k(float *p) { *p = saturate(*p) + mul24(__shfl(1, 0), 2); }
""",
    ),
    "warnings that quote errors": (
        "full",
        "-c",
        """#warning identifier "cudaThreadSynchronize" is undefined
#pragma message("k.cu(1): error: texture is not a template")
[[deprecated("error: identifier \\"__shfl\\" is undefined")]] void old();
void f() { old(); }
""",
    ),
    "deprecated but present": (
        "12.9",
        "-arch=sm_52 -c",
        """__global__ void k(int *p) { *p = __shfl(*p, 0) + __any(*p); }
int f(cudaDeviceProp p) { return cudaThreadSynchronize() + p.clockRate; }
""",
    ),
}

DEVICE_CUBLAS = {
    "host branch of __CUDA_ARCH__": (
        "full",
        "-c",
        CUBLAS
        + """#ifdef __CUDA_ARCH__
#define ON_HOST(call)
#else
#define ON_HOST(call) call
#endif
__host__ __device__ void start(cublasHandle_t *h)
{
#ifndef __CUDA_ARCH__
    cublasCreate(h);
#endif
}
__host__ __device__ void stop(cublasHandle_t h) { ON_HOST(cublasDestroy(h)); }
__global__ void k(cublasHandle_t *h) { start(h); stop(*h); }
""",
    ),
    "NV_IF_TARGET": (
        "full",
        "-c",
        CUBLAS
        + """#include <nv/target>
__host__ __device__ void start(cublasHandle_t *h) { NV_IF_TARGET(NV_IS_HOST, (cublasCreate(h);)); }
__host__ __device__ void wait()
{
    NV_IF_ELSE_TARGET(NV_IS_DEVICE, (__threadfence();), (cudaDeviceSynchronize();));
}
__global__ void k(cublasHandle_t *h) { start(h); wait(); }
""",
    ),
    "flags that the source needs": (
        "full",
        "-rdc=true -arch=compute_90a -forward-unknown-to-host-compiler -fopenmp -ptx",
        """#if !defined __CUDACC_RDC__ || !defined __CUDA_ARCH_FEAT_SM90_ALL || !defined _OPENMP
#error
#endif
#include <nv/target>
__host__ __device__ void wait() { NV_IF_TARGET(NV_IS_HOST, (cudaDeviceSynchronize();)); }
__global__ void k() { wait(); }
""",
    ),
    "called by the host alone": (
        "full",
        "-ptx",
        CUBLAS
        + """__host__ __device__ inline void start(cublasHandle_t *h) { cublasCreate(h); }
template <class T> __host__ __device__ void stop(T h) { cublasDestroy(h); }
struct Counter { __device__ void start(int *p) { *p = 0; } };
__global__ void k(int *p) { Counter().start(p); }
void f(cublasHandle_t h) { start(&h); stop(h); }
""",
    ),
    "never evaluated": (
        "full",
        "-std=c++17 -ptx",
        CUBLAS
        + """template <bool on_host> __host__ __device__ void start(cublasHandle_t *h)
{
    if constexpr (on_host) cublasCreate(h);
}
template <class T> __global__ void unused(T h) { cublasDestroy(h); }
#define TRACE(call)
__global__ void k(cublasHandle_t *h, int *p)
{
    start<false>(h);
    TRACE(cublasCreate(h));
    decltype(cublasCreate(h)) status = CUBLAS_STATUS_SUCCESS;
    *p = status + sizeof(cublasDestroy(*h)) + R"(" cublasCreate(h); ")"[0]; // cublasCreate(h);
}
""",
    ),
    "lambdas": (
        "full",
        "--extended-lambda -ptx",
        CUBLAS
        + """template <class F> __global__ void k(F f) { f(); }
void f(cublasHandle_t h, int *p)
{
    auto on_device = [=] __device__ { *p = 1; };
    auto on_host = [&] { cublasCreate(&h); cudaDeviceSynchronize(); };
    k<<<1, 1>>>([=] __host__ __device__ { *p = 2; }), cublasDestroy(h);
    k<<<1, 1>>>(on_device);
    on_host();
}
""",
    ),
    "own functions": (
        "12.9",
        "-c",
        """__device__ int cublasCreate(int *h) { return *h = 0; }
namespace own { __device__ void cudaDeviceSynchronize() { __syncthreads(); } }
struct Blas { __device__ float cublasSdot(float x) { return x * x; } };
#define cublasSscal(x) ((x) *= 2)
__global__ void k(int *h, float *p)
{
    cublasCreate(h);
    own::cudaDeviceSynchronize();
    *p = Blas().cublasSdot(cublasSscal(*p));
}
""",
    ),
    "own overloads": (
        "full",
        "-ptx",
        CUBLAS
        + """__device__ void cublasSaxpy(float a, float *x) { *x *= a; }
__device__ int cublasIsReady(cublasHandle_t h) { return h != nullptr; }
__global__ void k(cublasHandle_t h, float *x) { cublasSaxpy(cublasIsReady(h), x); }
""",
    ),
    "the old device runtime": (
        "12.9",
        "-DCUDA_FORCE_CDP1_IF_SUPPORTED -arch=sm_80 -dc",
        """__global__ void child() {}
__global__ void parent() { child<<<1, 1>>>(); cudaDeviceSynchronize(); }
""",
    ),
    "the old device runtime, from both sides": (
        "12.9",
        "-DCUDA_FORCE_CDP1_IF_SUPPORTED -arch=sm_80 -rdc=true -ptx",
        """__host__ __device__ void wait() { cudaDeviceSynchronize(); }
__global__ void parent() { wait(); }
""",
    ),
}
