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
#if defined(cuCtxCreate) && !defined(cuCtxCreate_v4)
#include "nvccw/calls.h"
#ifdef __cplusplus
/* A project's own overload is renamed with its calls, and takes precedence over this template. */
extern "C++" template <class Device>
CUresult nvccw_cuCtxCreate(CUcontext *context, unsigned flags, Device device)
{
    return cuCtxCreate(context, 0, flags, device);
}
#else
#define nvccw_cuCtxCreate(context, flags, device) cuCtxCreate_v4(context, 0, flags, device)
#endif
#define cuCtxCreate_v4(...)                                                                        \
    NVCCW_CALL(cuCtxCreate_v4, nvccw_cuCtxCreate, cuCtxCreate_v4, __VA_ARGS__)
#endif
