// Warp intrinsics without _sync. Each acts on the threads that reach it together, as it always
// did; but from sm_70 on, threads that diverged at a branch may not reconverge.

// The toolkit's any(), all() and ballot() are built on the old instruction. When the rule has
// renamed them with a -D, the functions here take their names.
#ifdef ballot
#undef any
#undef all
#undef ballot
#ifdef __CUDACC__
#define NVCCW_PLAIN_VOTE(Result, name)                                                             \
    static __device__ __forceinline__ Result name(bool vote)                                       \
    {                                                                                              \
        return __##name##_sync(__activemask(), vote);                                              \
    }
NVCCW_PLAIN_VOTE(bool, any)
NVCCW_PLAIN_VOTE(bool, all)
NVCCW_PLAIN_VOTE(unsigned, ballot)
#endif
#endif

// The others get new names, because the toolkit still declares some of the old ones. A project's
// own overloads are renamed with them, and take precedence over these templates.
#if defined(__CUDACC__) && !defined(NVCCW_WARP_H)
#define NVCCW_WARP_H

#define NVCCW_SHUFFLE(name, Lane)                                                                  \
    template <class T>                                                                             \
    static __device__ __forceinline__ auto nvccw##name(T value, Lane lane, int width = 32)         \
        ->decltype(name##_sync(0u, value, lane))                                                   \
    {                                                                                              \
        return name##_sync(__activemask(), value, lane, width);                                    \
    }

// A function, so that an argument that branches is evaluated before the threads are counted.
#define NVCCW_VOTE(name)                                                                           \
    static __device__ __forceinline__ auto nvccw##name(int vote)->decltype(name##_sync(0u, vote))  \
    {                                                                                              \
        return name##_sync(__activemask(), vote);                                                  \
    }

NVCCW_SHUFFLE(__shfl, int)
NVCCW_SHUFFLE(__shfl_up, unsigned)
NVCCW_SHUFFLE(__shfl_down, unsigned)
NVCCW_SHUFFLE(__shfl_xor, int)
NVCCW_VOTE(__any)
NVCCW_VOTE(__all)
NVCCW_VOTE(__ballot)

// Without parentheses, so that libcu++'s class __any is renamed together with its constructor.
#ifndef __shfl
#define __shfl nvccw__shfl
#endif
#ifndef __shfl_up
#define __shfl_up nvccw__shfl_up
#endif
#ifndef __shfl_down
#define __shfl_down nvccw__shfl_down
#endif
#ifndef __shfl_xor
#define __shfl_xor nvccw__shfl_xor
#endif
#ifndef __any
#define __any nvccw__any
#endif
#ifndef __all
#define __all nvccw__all
#endif
#ifndef __ballot
#define __ballot nvccw__ballot
#endif

#endif
