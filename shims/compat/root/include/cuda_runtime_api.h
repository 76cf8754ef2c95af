/* The toolkit's header, with what CUDA 13 removed from it. */
#ifdef __GNUC__
#pragma GCC system_header
#endif

#include "driver_types.h"

#if __has_include("nvccw/toolkit/cuda_runtime_api.h")
#include "nvccw/toolkit/cuda_runtime_api.h"
#elif defined(_MSC_VER)
#include <include/cuda_runtime_api.h>
#else
#include_next <cuda_runtime_api.h>
#endif

#include "nvccw/runtime.h"
