// Warp intrinsics without _sync, for targets that lack them. Each acts on the threads that reach it
// together, as it always did; but from sm_70 on, threads that a branch has parted may stay apart.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 700 && !defined(NVCCW_WARP_H)
#define NVCCW_WARP_H

#define NVCCW_SHUFFLE(name, Lane)                                                                  \
    template <class T>                                                                             \
    static __device__ __forceinline__ auto(name)(T value, Lane lane, int width = 32)               \
        ->decltype(name##_sync(0u, value, lane))                                                   \
    {                                                                                              \
        return name##_sync(__activemask(), value, lane, width);                                    \
    }

NVCCW_SHUFFLE(__shfl, int)
NVCCW_SHUFFLE(__shfl_up, unsigned)
NVCCW_SHUFFLE(__shfl_down, unsigned)
NVCCW_SHUFFLE(__shfl_xor, int)

// The toolkit still declares the votes, as instructions that ptxas refuses. A function, so that
// the argument, which may branch, is worked out before the threads are counted.
#define NVCCW_VOTE(name)                                                                           \
    static __device__ __forceinline__ auto nvccw##name(int vote)->decltype(name##_sync(0u, vote))  \
    {                                                                                              \
        return name##_sync(__activemask(), vote);                                                  \
    }

NVCCW_VOTE(__any)
NVCCW_VOTE(__all)
NVCCW_VOTE(__ballot)

#ifndef __any
#define __any(...) nvccw__any(__VA_ARGS__)
#endif
#ifndef __all
#define __all(...) nvccw__all(__VA_ARGS__)
#endif
#ifndef __ballot
#define __ballot(...) nvccw__ballot(__VA_ARGS__)
#endif

#endif
