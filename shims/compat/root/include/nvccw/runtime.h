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
/* These took a device's number where they now take a location. */
static inline cudaMemLocation nvccw_location(int device)
{
    cudaMemLocation location = cudaMemLocation();
    location.type = device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice;
    location.id = device == cudaCpuDeviceId ? 0 : device;
    return location;
}

extern "C++" template <class Size>
cudaError_t(cudaMemPrefetchAsync)(const void *data, Size size, int device, cudaStream_t stream = 0)
{
    return (cudaMemPrefetchAsync)(data, size, nvccw_location(device), 0, stream);
}

extern "C++" template <class Size>
cudaError_t(cudaMemAdvise)(const void *data, Size size, cudaMemoryAdvise advice, int device)
{
    return (cudaMemAdvise)(data, size, advice, nvccw_location(device));
}
#endif

#if defined(NVCCW_HAS_DEVICE_FIELDS) && !defined(cudaGetDeviceProperties)
static __inline int nvccw_attribute(enum cudaDeviceAttr attribute, int device)
{
    int value = 0;
    cudaDeviceGetAttribute(&value, attribute, device);
    return value;
}

static __inline cudaError_t nvccw_device_properties(struct cudaDeviceProp *all, int device)
{
    cudaError_t status = cudaGetDeviceProperties(all, device);
    if (status != cudaSuccess)
        return status;
    all->clockRate = nvccw_attribute(cudaDevAttrClockRate, device);
    all->memoryClockRate = nvccw_attribute(cudaDevAttrMemoryClockRate, device);
    all->computeMode = nvccw_attribute(cudaDevAttrComputeMode, device);
    all->deviceOverlap = nvccw_attribute(cudaDevAttrGpuOverlap, device);
    all->kernelExecTimeoutEnabled = nvccw_attribute(cudaDevAttrKernelExecTimeout, device);
    all->maxTexture1DLinear = nvccw_attribute(cudaDevAttrMaxTexture1DLinearWidth, device);
    all->singleToDoublePrecisionPerfRatio =
        nvccw_attribute(cudaDevAttrSingleToDoublePrecisionPerfRatio, device);
    all->cooperativeMultiDeviceLaunch = 0; /* CUDA 13 removed that launch call */
    return status;
}
#define cudaGetDeviceProperties nvccw_device_properties
#endif

#endif
