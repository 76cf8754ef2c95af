// Keeps glibc from declaring the functions that CUDA has declared already, with another exception
// specification. <math.h> reads this file once for each floating type, so it has no guard.
#pragma GCC system_header

// glibc pastes these names together. A macro with a parameter renames only the finished
// declaration, and does not affect cospil, cospif128 and the vector variants.
#ifdef __CUDACC__
#if __CUDACC_VER_MAJOR__ < 13
#define cospi(x) __nvccw_glibc_cospi(x)
#define cospif(x) __nvccw_glibc_cospif(x)
#define sinpi(x) __nvccw_glibc_sinpi(x)
#define sinpif(x) __nvccw_glibc_sinpif(x)
#endif
#define rsqrt(x) __nvccw_glibc_rsqrt(x)
#define rsqrtf(x) __nvccw_glibc_rsqrtf(x)
#endif

#include_next <bits/mathcalls.h>

#ifdef __CUDACC__
#undef cospi
#undef cospif
#undef sinpi
#undef sinpif
#undef rsqrt
#undef rsqrtf
#endif
