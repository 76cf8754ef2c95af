// Surface references: surface<void, shape>, binding, and the reads and writes that take one.
#if defined(__CUDACC__) && !defined(NVCCW_SURFACE_H)
#define NVCCW_SURFACE_H

#include "references.h"

struct surfaceReference {
    cudaChannelFormatDesc channelDesc;
};

template <class T, int shape = cudaSurfaceType1D>
struct __device_builtin_surface_type__ surface : surfaceReference {
};

// The code that nvcc generates calls this for each surface in the file.
extern "C" {
static inline void CUDARTAPI __cudaRegisterSurface(void **, const surfaceReference *variable,
                                                   const void **symbol, const char *, int, int)
{
    nvccw::register_reference(variable, (const char *)symbol, false);
}
}

inline cudaError_t cudaBindSurfaceToArray(const surfaceReference *variable, cudaArray_const_t array,
                                          const cudaChannelFormatDesc * = 0)
{
    void *handle;
    nvccw::Reference *reference = nvccw::Reference::find(variable);
    if (!reference)
        return cudaErrorInvalidSurface;
    NVCCW_TRY(reference->open("cuModuleGetSurfRef", &handle));
    return handle ? nvccw::call_driver("cuSurfRefSetArray", handle, array, 0) : cudaSuccess;
}

inline cudaError_t cudaBindSurfaceToArray(const surfaceReference &variable, cudaArray_const_t array,
                                          const cudaChannelFormatDesc & = cudaChannelFormatDesc())
{
    return cudaBindSurfaceToArray(&variable, array);
}

#define NVCCW_SURFACE(shape)                                                                       \
    template <class T, class... Place>                                                             \
    static __device__ __forceinline__ T surf##shape##read(                                         \
        surface<void, cudaSurfaceType##shape> variable, Place... at)                               \
    {                                                                                              \
        return surf##shape##read<T>(nvccw::handle_of(variable), at...);                            \
    }                                                                                              \
    template <class T, class... Place>                                                             \
    static __device__ __forceinline__ void surf##shape##read(                                      \
        T *value, surface<void, cudaSurfaceType##shape> variable, Place... at)                     \
    {                                                                                              \
        surf##shape##read(value, nvccw::handle_of(variable), at...);                               \
    }                                                                                              \
    template <class T, class... Place>                                                             \
    static __device__ __forceinline__ void surf##shape##write(                                     \
        T value, surface<void, cudaSurfaceType##shape> variable, Place... at)                      \
    {                                                                                              \
        surf##shape##write(value, nvccw::handle_of(variable), at...);                              \
    }

NVCCW_SURFACE(1D)
NVCCW_SURFACE(2D)
NVCCW_SURFACE(3D)
NVCCW_SURFACE(1DLayered)
NVCCW_SURFACE(2DLayered)

#endif
