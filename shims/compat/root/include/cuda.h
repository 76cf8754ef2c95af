/* The toolkit's header, with the three-argument cuCtxCreate that CUDA 13 removed. */
#ifdef __GNUC__
#pragma GCC system_header
#endif

#if __has_include("nvccw/toolkit/cuda.h")
#include "nvccw/toolkit/cuda.h"
#elif defined(_MSC_VER)
#include <include/cuda.h>
#else
#include_next <cuda.h>
#endif

/* The search may have led to a project's own cuda.h instead. */
#if defined(cuCtxCreate) && !defined(NVCCW_HAS_CONTEXT_CREATE)
#define NVCCW_HAS_CONTEXT_CREATE
#ifdef __cplusplus
extern "C++" {
template <class Flags> CUresult cuCtxCreate(CUcontext *context, Flags flags, CUdevice device)
{
    return cuCtxCreate(context, 0, flags, device);
}
}
#else
#define NVCCW_FIFTH(a, b, c, d, fifth, ...) fifth
#define NVCCW_CONTEXT_CREATE(context, flags, device) (cuCtxCreate_v4)(context, 0, flags, device)
#define cuCtxCreate_v4(...)                                                                        \
    NVCCW_FIFTH(__VA_ARGS__, (cuCtxCreate_v4), NVCCW_CONTEXT_CREATE, 0)(__VA_ARGS__)
#endif
#endif
