/* Gives cudaDeviceProp the fields that CUDA 13 removed. They lie in the unused end of its `name`,
 * so the type keeps its own name, size and layout, and can pass between files that see this header
 * and files that do not.
 *
 * Each header here is found before the toolkit's own. It includes that one through a link in a
 * stand-in root, and otherwise through the search path. They are all valid C89. */
#ifdef __GNUC__
#pragma GCC system_header
#endif

#ifndef __DRIVER_TYPES_H__
/* The toolkit writes: struct cudaDeviceProp { char name[256]; cudaUUID_t uuid; ... */
/* clang-format off */
#define cudaDeviceProp cudaDeviceProp { union
#define uuid nvccw_unused;                                                                         \
        struct {                                                                                   \
            char nvccw_name[224];                                                                  \
            int clockRate, memoryClockRate, computeMode, deviceOverlap, kernelExecTimeoutEnabled,  \
                maxTexture1DLinear, singleToDoublePrecisionPerfRatio,                              \
                cooperativeMultiDeviceLaunch;                                                      \
        };                                                                                         \
    };                                                                                             \
    cudaUUID_t uuid
/* clang-format on */
#define NVCCW_HAS_DEVICE_FIELDS

#ifdef _MSC_VER
#pragma warning(push)
#pragma warning(disable : 4201) /* a structure without a name */
#endif

#if __has_include("nvccw/toolkit/driver_types.h")
#include "nvccw/toolkit/driver_types.h"
#elif defined(_MSC_VER)
#include <include/driver_types.h>
#else
#include_next <driver_types.h>
#endif

#ifdef _MSC_VER
#pragma warning(pop)
#endif

#undef cudaDeviceProp
#undef uuid
#endif
