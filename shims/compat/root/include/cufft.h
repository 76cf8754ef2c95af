/* The toolkit's header, with the error codes that CUDA 13 removed. No call returns them, but old
 * code names them all in the switch that turns a code into text. */
#ifdef __GNUC__
#pragma GCC system_header
#endif

#include "driver_types.h"

#if __has_include("nvccw/toolkit/cufft.h")
#include "nvccw/toolkit/cufft.h"
#elif defined(_MSC_VER)
#include <include/cufft.h>
#else
#include_next <cufft.h>
#endif

#ifndef CUFFT_INCOMPLETE_PARAMETER_LIST
#define CUFFT_INCOMPLETE_PARAMETER_LIST ((cufftResult)0xA)
#endif
#ifndef CUFFT_PARSE_ERROR
#define CUFFT_PARSE_ERROR ((cufftResult)0xC)
#endif
#ifndef CUFFT_LICENSE_ERROR
#define CUFFT_LICENSE_ERROR ((cufftResult)0xF)
#endif
