/* Calls that CUDA 13 removed or changed. A project's own definition takes precedence. */
#ifndef NVCCW_RUNTIME_H
#define NVCCW_RUNTIME_H

/* C++ prefers a plain function to a template, and GNU C lets an extern inline be redefined. */
#if defined(__cplusplus) && (__cplusplus >= 201103L || defined(_MSC_VER))
#define NVCCW_FALLBACK extern "C++" template <class = void> cudaError_t
#elif defined(__GNUC__) && !defined(__cplusplus)
#define NVCCW_FALLBACK extern __inline __attribute__((gnu_inline, always_inline)) cudaError_t
#else
#define NVCCW_FALLBACK static __inline cudaError_t
#endif

#define NVCCW_ALIAS(name, parameters, call)                                                        \
    NVCCW_FALLBACK(name) parameters                                                                \
    {                                                                                              \
        return call;                                                                               \
    }

#ifndef cudaThreadSynchronize
NVCCW_ALIAS(cudaThreadSynchronize, (void), cudaDeviceSynchronize())
#endif
#ifndef cudaThreadExit
NVCCW_ALIAS(cudaThreadExit, (void), cudaDeviceReset())
#endif
#ifndef cudaThreadSetLimit
NVCCW_ALIAS(cudaThreadSetLimit, (enum cudaLimit limit, size_t value),
            cudaDeviceSetLimit(limit, value))
#endif
#ifndef cudaThreadGetLimit
NVCCW_ALIAS(cudaThreadGetLimit, (size_t * value, enum cudaLimit limit),
            cudaDeviceGetLimit(value, limit))
#endif
#ifndef cudaThreadSetCacheConfig
NVCCW_ALIAS(cudaThreadSetCacheConfig, (enum cudaFuncCache config), cudaDeviceSetCacheConfig(config))
#endif
#ifndef cudaThreadGetCacheConfig
NVCCW_ALIAS(cudaThreadGetCacheConfig, (enum cudaFuncCache * config),
            cudaDeviceGetCacheConfig(config))
#endif

#ifdef __cplusplus
#include "calls.h"

/* These took a device's number where they now take a location. A call that may be of the old form
 * gets a new name, which has both forms. A project's own overload is renamed with it, and takes
 * precedence over these templates. */
extern "C++" {
static inline cudaMemLocation nvccw_location(int device)
{
    cudaMemLocation location = cudaMemLocation();
    location.type = device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice;
    location.id = device == cudaCpuDeviceId ? 0 : device;
    return location;
}

/* The device's type is deduced, since an int parameter would take {cudaMemLocationTypeHost} too. */
template <size_t> struct nvccw_status {
    typedef cudaError_t type;
};
#define NVCCW_OLD_FORM                                                                             \
    template <class Device> static typename nvccw_status<sizeof(nvccw_location(*(Device *)0))>::type

NVCCW_OLD_FORM nvccw_cudaMemPrefetchAsync(const void *data, size_t size, Device device,
                                          cudaStream_t stream = 0)
{
    return (cudaMemPrefetchAsync)(data, size, nvccw_location(device), 0, stream);
}

static inline cudaError_t nvccw_cudaMemPrefetchAsync(const void *data, size_t size,
                                                     cudaMemLocation location, unsigned flags,
                                                     cudaStream_t stream = 0)
{
    return (cudaMemPrefetchAsync)(data, size, location, flags, stream);
}

NVCCW_OLD_FORM nvccw_cudaMemAdvise(const void *data, size_t size, cudaMemoryAdvise advice,
                                   Device device)
{
    return (cudaMemAdvise)(data, size, advice, nvccw_location(device));
}

#ifdef __GNUC__
/* The toolkit's own symbol, so that a project can still declare or define it. */
extern "C" cudaError_t nvccw_cudaMemAdvise(const void *, size_t, cudaMemoryAdvise,
                                           cudaMemLocation) __asm__("cudaMemAdvise");
#else
static inline cudaError_t nvccw_cudaMemAdvise(const void *data, size_t size,
                                              cudaMemoryAdvise advice, cudaMemLocation location)
{
    return (cudaMemAdvise)(data, size, advice, location);
}
#endif
}

#define NVCCW_PREFETCH(name, ...)                                                                  \
    NVCCW_CALL(name, nvccw_cudaMemPrefetchAsync, nvccw_cudaMemPrefetchAsync, __VA_ARGS__)
#ifndef cudaMemPrefetchAsync
#define cudaMemPrefetchAsync(...) NVCCW_PREFETCH(cudaMemPrefetchAsync, __VA_ARGS__)
#else /* the toolkit's name for it with a default stream per thread */
#define cudaMemPrefetchAsync_ptsz(...) NVCCW_PREFETCH(cudaMemPrefetchAsync_ptsz, __VA_ARGS__)
#endif
#ifndef cudaMemAdvise
#define cudaMemAdvise(...) nvccw_cudaMemAdvise(__VA_ARGS__)
#endif
#endif

#if defined(NVCCW_HAS_DEVICE_FIELDS) && !defined(cudaGetDeviceProperties)
/* In GNU C and C++ an extern inline replaces calls alone, and needs no macro: the function's
 * address is still the library's, and a project can declare or define it again. */
#ifdef __GNUC__
extern __inline __attribute__((gnu_inline, always_inline)) cudaError_t
cudaGetDeviceProperties(struct cudaDeviceProp *all, int device)
#else
static __inline cudaError_t nvccw_cudaGetDeviceProperties(struct cudaDeviceProp *all, int device)
#endif
{
    /* Volatile, or the compiler would inline this function into itself. */
    cudaError_t(CUDARTAPI *volatile real)(struct cudaDeviceProp *, int) = cudaGetDeviceProperties;
    cudaError_t status = real(all, device);
    if (status != cudaSuccess)
        return status;
#define NVCCW_FILL(field, attribute)                                                               \
    if (cudaDeviceGetAttribute(&all->field, cudaDevAttr##attribute, device) != cudaSuccess)        \
    all->field = 0
    NVCCW_FILL(clockRate, ClockRate);
    NVCCW_FILL(memoryClockRate, MemoryClockRate);
    NVCCW_FILL(computeMode, ComputeMode);
    NVCCW_FILL(deviceOverlap, GpuOverlap);
    NVCCW_FILL(kernelExecTimeoutEnabled, KernelExecTimeout);
    NVCCW_FILL(maxTexture1DLinear, MaxTexture1DLinearWidth);
    NVCCW_FILL(singleToDoublePrecisionPerfRatio, SingleToDoublePrecisionPerfRatio);
    all->cooperativeMultiDeviceLaunch = 0; /* CUDA 13 removed that launch call */
    return status;
}
#ifndef __GNUC__
#define cudaGetDeviceProperties(...) nvccw_cudaGetDeviceProperties(__VA_ARGS__)
#endif
#endif

#endif
