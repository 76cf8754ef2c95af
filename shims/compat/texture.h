// Texture references: texture<T, shape, mode>, binding, and the fetches that take one.
#if defined(__CUDACC__) && !defined(NVCCW_TEXTURE_H)
#define NVCCW_TEXTURE_H

#include "references.h"

namespace nvccw
{

inline void setting_changed(const void *setting);

// The old runtime read these at each launch, so a change after binding must still take effect.
template <class T> struct Setting {
    T value;

    operator T() const
    {
        return value;
    }
    Setting &operator=(T changed)
    {
        value = changed;
        setting_changed(this);
        return *this;
    }
    Setting &operator=(const Setting &other)
    {
        return *this = other.value;
    }
};

} // namespace nvccw

struct textureReference {
    nvccw::Setting<int> normalized, sRGB;
    nvccw::Setting<cudaTextureFilterMode> filterMode, mipmapFilterMode;
    nvccw::Setting<cudaTextureAddressMode> addressMode[3];
    nvccw::Setting<unsigned> maxAnisotropy;
    nvccw::Setting<float> mipmapLevelBias, minMipmapLevelClamp, maxMipmapLevelClamp;
    cudaChannelFormatDesc channelDesc;
};

template <class T, int shape = cudaTextureType1D,
          cudaTextureReadMode mode = cudaReadModeElementType>
struct __device_builtin_texture_type__ texture : textureReference {
    __host__ texture(int normalize = 0, cudaTextureFilterMode filter = cudaFilterModePoint,
                     cudaTextureAddressMode address = cudaAddressModeClamp,
                     cudaChannelFormatDesc format = cudaCreateChannelDesc<T>())
        : textureReference()
    {
        normalized.value = normalize;
        filterMode.value = filter;
        addressMode[0].value = addressMode[1].value = addressMode[2].value = address;
        channelDesc = format;
    }
};

// The code that nvcc generates calls this for each texture in the file.
extern "C" {
static inline void CUDARTAPI __cudaRegisterTexture(void **, const textureReference *variable,
                                                   const void **symbol, const char *, int,
                                                   int reads_floats, int)
{
    nvccw::register_reference(variable, (const char *)symbol, reads_floats);
}
}

namespace nvccw
{

inline cudaError_t apply_settings(const Reference &reference, void *handle)
{
    enum { READ_AS_INTEGER = 1, NORMALIZED_COORDINATES = 2, SRGB = 16 };
    const textureReference &t = *(const textureReference *)reference.variable;
    for (int axis = 0; axis < 3; axis++)
        NVCCW_TRY(call_driver("cuTexRefSetAddressMode", handle, axis, t.addressMode[axis].value));
    NVCCW_TRY(call_driver("cuTexRefSetFilterMode", handle, t.filterMode.value));
    NVCCW_TRY(call_driver("cuTexRefSetMaxAnisotropy", handle, t.maxAnisotropy.value));
    NVCCW_TRY(call_driver("cuTexRefSetMipmapFilterMode", handle, t.mipmapFilterMode.value));
    NVCCW_TRY(call_driver("cuTexRefSetMipmapLevelBias", handle, t.mipmapLevelBias.value));
    NVCCW_TRY(call_driver("cuTexRefSetMipmapLevelClamp", handle, t.minMipmapLevelClamp.value,
                          t.maxMipmapLevelClamp.value));
    return call_driver("cuTexRefSetFlags", handle,
                       (reference.reads_floats ? 0 : READ_AS_INTEGER) |
                           (t.normalized ? NORMALIZED_COORDINATES : 0) | (t.sRGB ? SRGB : 0));
}

inline void setting_changed(const void *setting)
{
    void *handle;
    for (Reference *each = Reference::first(); each; each = each->next)
        if (size_t(setting) - size_t(each->variable) < sizeof(textureReference) && each->is_bound &&
            each->open("cuModuleGetTexRef", &handle) == cudaSuccess)
            apply_settings(*each, handle);
}

// `attach` gives the driver's handle its memory.
template <class Attach> cudaError_t bind_texture(const textureReference *variable, Attach attach)
{
    void *handle;
    Reference *reference = Reference::find(variable);
    if (!reference)
        return cudaErrorInvalidTexture;
    NVCCW_TRY(reference->open("cuModuleGetTexRef", &handle));
    if (!handle)
        return cudaSuccess;
    reference->offset = 0;
    NVCCW_TRY(attach(handle));
    reference->is_bound = true;
    return apply_settings(*reference, handle);
}

// The driver's CUDA_ARRAY_DESCRIPTOR. The driver refuses a format of zero.
struct Layout {
    size_t width, height;
    int format, channels;
};

inline Layout layout_of(const cudaChannelFormatDesc &element, size_t width, size_t height)
{
    static const int formats[3][3] = {{8, 9, 10}, {1, 2, 3}, {0, 16, 32}}; // by kind, then bits
    bool is_known =
        unsigned(element.f) < 3 && (element.x == 8 || element.x == 16 || element.x == 32);
    return {width, height, is_known ? formats[element.f][element.x / 16] : 0,
            1 + !!element.y + !!element.z + !!element.w};
}

// A size that runs past the allocation, as the default does, means all the rest of it.
inline size_t size_within_allocation(const void *data, size_t size)
{
    size_t start, length;
    if (call_driver("cuMemGetAddressRange", &start, &length, data) != cudaSuccess)
        return size;
    size_t rest = start + length - size_t(data);
    return size < rest ? size : rest;
}

// What a fetch returns: the element, or as many floats as it has channels.
template <class T, cudaTextureReadMode> struct Texel {
    typedef T type;
};
template <class T> struct Texel<T, cudaReadModeNormalizedFloat> {
    template <class U> static auto floats(U *u, int, int) -> decltype((void)u->w, float4());
    template <class U> static auto floats(U *u, int, long) -> decltype((void)u->y, float2());
    template <class U> static auto floats(U *u, long, long) -> decltype((void)u->x, float1());
    static float floats(...);
    typedef decltype(floats((T *)0, 0, 0)) type;
};

// What a gather returns: four of one channel. These are only ever named in decltype.
__host__ __device__ char4 four_of(char), four_of(signed char);
__host__ __device__ uchar4 four_of(unsigned char);
__host__ __device__ short4 four_of(short);
__host__ __device__ ushort4 four_of(unsigned short);
__host__ __device__ int4 four_of(int);
__host__ __device__ uint4 four_of(unsigned);
__host__ __device__ float4 four_of(float);
template <class Vector> __host__ __device__ auto four_of(Vector v) -> decltype(four_of(v.x));

} // namespace nvccw

inline cudaError_t cudaBindTexture(size_t *offset, const textureReference *variable,
                                   const void *data, const cudaChannelFormatDesc *element,
                                   size_t size = UINT_MAX)
{
    using nvccw::call_driver;
    if (offset)
        *offset = 0;
    return nvccw::bind_texture(variable, [=](void *handle) -> cudaError_t {
        nvccw::Layout layout = nvccw::layout_of(*element, 0, 0);
        size_t &shift = nvccw::Reference::find(variable)->offset;
        NVCCW_TRY(call_driver("cuTexRefSetFormat", handle, layout.format, layout.channels));
        NVCCW_TRY(call_driver("cuTexRefSetAddress", &shift, handle, data,
                              nvccw::size_within_allocation(data, size)));
        if (offset)
            *offset = shift;
        return shift && !offset ? cudaErrorInvalidValue : cudaSuccess;
    });
}

inline cudaError_t cudaBindTexture2D(size_t *offset, const textureReference *variable,
                                     const void *data, const cudaChannelFormatDesc *element,
                                     size_t width, size_t height, size_t pitch)
{
    if (offset)
        *offset = 0;
    return nvccw::bind_texture(variable, [=](void *handle) -> cudaError_t {
        nvccw::Layout layout = nvccw::layout_of(*element, width, height);
        NVCCW_TRY(nvccw::call_driver("cuTexRefSetFormat", handle, layout.format, layout.channels));
        return nvccw::call_driver("cuTexRefSetAddress2D", handle, &layout, data, pitch);
    });
}

// The flag 1 tells the driver to use the array's own format.
inline cudaError_t cudaBindTextureToArray(const textureReference *variable, cudaArray_const_t array,
                                          const cudaChannelFormatDesc * = 0)
{
    return nvccw::bind_texture(variable, [=](void *handle) {
        return nvccw::call_driver("cuTexRefSetArray", handle, array, 1);
    });
}

inline cudaError_t cudaBindTextureToMipmappedArray(const textureReference *variable,
                                                   cudaMipmappedArray_const_t array,
                                                   const cudaChannelFormatDesc * = 0)
{
    return nvccw::bind_texture(variable, [=](void *handle) {
        return nvccw::call_driver("cuTexRefSetMipmappedArray", handle, array, 1);
    });
}

// A binding owns no resource, so there is nothing to release.
inline cudaError_t cudaUnbindTexture(const textureReference *variable)
{
    nvccw::Reference *reference = nvccw::Reference::find(variable);
    if (reference)
        reference->is_bound = false;
    return reference ? cudaSuccess : cudaErrorInvalidTexture;
}

inline cudaError_t cudaGetTextureAlignmentOffset(size_t *offset, const textureReference *variable)
{
    nvccw::Reference *reference = nvccw::Reference::find(variable);
    if (!reference)
        return cudaErrorInvalidTexture;
    *offset = reference->offset;
    return reference->is_bound ? cudaSuccess : cudaErrorInvalidTextureBinding;
}

// `symbol` is the variable's address or, as before CUDA 5, its name.
inline cudaError_t cudaGetTextureReference(const textureReference **variable, const void *symbol)
{
    nvccw::Reference *found = nvccw::Reference::find(symbol);
    for (nvccw::Reference *each = nvccw::Reference::first(); each && !found; each = each->next)
        if (strcmp(each->name, (const char *)symbol) == 0)
            found = each;
    *variable = found ? (const textureReference *)found->variable : 0;
    return found ? cudaSuccess : cudaErrorInvalidTexture;
}

// The same calls in their C++ form.
inline cudaError_t cudaBindTexture(size_t *offset, const textureReference &variable,
                                   const void *data, const cudaChannelFormatDesc &element,
                                   size_t size = UINT_MAX)
{
    return cudaBindTexture(offset, &variable, data, &element, size);
}

inline cudaError_t cudaBindTexture(size_t *offset, const textureReference &variable,
                                   const void *data, size_t size = UINT_MAX)
{
    return cudaBindTexture(offset, &variable, data, &variable.channelDesc, size);
}

inline cudaError_t cudaBindTexture2D(size_t *offset, const textureReference &variable,
                                     const void *data, const cudaChannelFormatDesc &element,
                                     size_t width, size_t height, size_t pitch)
{
    return cudaBindTexture2D(offset, &variable, data, &element, width, height, pitch);
}

inline cudaError_t cudaBindTexture2D(size_t *offset, const textureReference &variable,
                                     const void *data, size_t width, size_t height, size_t pitch)
{
    return cudaBindTexture2D(offset, &variable, data, &variable.channelDesc, width, height, pitch);
}

inline cudaError_t cudaBindTextureToArray(const textureReference &variable, cudaArray_const_t array,
                                          const cudaChannelFormatDesc & = cudaChannelFormatDesc())
{
    return cudaBindTextureToArray(&variable, array);
}

inline cudaError_t
cudaBindTextureToMipmappedArray(const textureReference &variable, cudaMipmappedArray_const_t array,
                                const cudaChannelFormatDesc & = cudaChannelFormatDesc())
{
    return cudaBindTextureToMipmappedArray(&variable, array);
}

inline cudaError_t cudaUnbindTexture(const textureReference &variable)
{
    return cudaUnbindTexture(&variable);
}

inline cudaError_t cudaGetTextureAlignmentOffset(size_t *offset, const textureReference &variable)
{
    return cudaGetTextureAlignmentOffset(offset, &variable);
}

template <class T, cudaTextureReadMode mode>
static __device__ __forceinline__ auto tex2Dgather(texture<T, cudaTextureType2D, mode> variable,
                                                   float x, float y, int channel = 0)
    -> decltype(nvccw::four_of(typename nvccw::Texel<T, mode>::type()))
{
    typedef decltype(nvccw::four_of(typename nvccw::Texel<T, mode>::type())) Four;
    return tex2Dgather<Four>(nvccw::handle_of(variable), x, y, channel);
}

#define NVCCW_FETCH(name, shape)                                                                   \
    template <class T, cudaTextureReadMode mode, class... Coordinates>                             \
    static __device__ __forceinline__ typename nvccw::Texel<T, mode>::type name(                   \
        texture<T, cudaTextureType##shape, mode> variable, Coordinates... at)                      \
    {                                                                                              \
        return name<typename nvccw::Texel<T, mode>::type>(nvccw::handle_of(variable), at...);      \
    }
#define NVCCW_FETCHES(shape)                                                                       \
    NVCCW_FETCH(tex##shape, shape)                                                                 \
    NVCCW_FETCH(tex##shape##Lod, shape)                                                            \
    NVCCW_FETCH(tex##shape##Grad, shape)

NVCCW_FETCH(tex1Dfetch, 1D)
NVCCW_FETCHES(1D)
NVCCW_FETCHES(2D)
NVCCW_FETCHES(3D)
NVCCW_FETCHES(1DLayered)
NVCCW_FETCHES(2DLayered)
NVCCW_FETCHES(Cubemap)
NVCCW_FETCHES(CubemapLayered)

#endif
