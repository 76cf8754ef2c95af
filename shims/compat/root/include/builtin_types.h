/* The last step of a .cu compile reads the types again, through this header. */
#ifdef __GNUC__
#pragma GCC system_header
#endif

#include "driver_types.h"

#if __has_include("nvccw/toolkit/builtin_types.h")
#include "nvccw/toolkit/builtin_types.h"
#elif defined(_MSC_VER)
#include <include/builtin_types.h>
#else
#include_next <builtin_types.h>
#endif
