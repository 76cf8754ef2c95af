// Texture and surface references, in the ways that old code declares, binds and reads them.
#include "check.h"

texture<float> line; // textures_other.cu has its own of this name
static texture<int2, 1, cudaReadModeElementType> halves;
texture<float, 1> never_read, curve;
texture<float, cudaTextureType2D> plane;
texture<float, cudaTextureType2DLayered> layers;
texture<uchar4, 2, cudaReadModeNormalizedFloat> picture;
texture<short, 1, cudaReadModeNormalizedFloat> sound;
surface<void, 2> canvas;

namespace scene
{
typedef texture<float, 3> Volume;
Volume volume(0, cudaFilterModeLinear, cudaAddressModeBorder);
} // namespace scene

float read_in_other_file(const float *data, int index);

enum { W = 8, H = 4, D = 3 };
enum Source { LINE, HALVES, CURVE, PLANE, LAYERS, VOLUME, PICTURE, SOUND, CANVAS };

static __device__ __noinline__ double fetch_double(texture<int2, 1> t, int i)
{
    int2 bits = tex1Dfetch(t, i);
    return __hiloint2double(bits.y, bits.x);
}

__global__ void read(double *out, Source source, float x, float y, float z)
{
    switch (source) {
    case LINE:
        *out = tex1Dfetch(line, int(x));
        break;
    case HALVES:
        *out = fetch_double(halves, x);
        break;
    case CURVE:
        *out = tex1D(curve, x);
        break;
    case PLANE:
        *out = tex2D(plane, x, y);
        break;
    case LAYERS:
        *out = tex2DLayered(layers, x, y, int(z));
        break;
    case VOLUME:
        *out = tex3D(scene::volume, x, y, z);
        break;
    case PICTURE:
        *out = tex2D(picture, x, y).w;
        break;
    case SOUND:
        *out = tex1Dfetch(sound, int(x));
        break;
    case CANVAS:
        *out = surf2Dread<float>(canvas, int(x) * 4, int(y));
    }
}

__global__ void paint()
{
    surf2Dwrite(float(threadIdx.x * 10 + threadIdx.y), canvas, threadIdx.x * 4, threadIdx.y);
}

__global__ void read_late(float *out)
{
    for (long long start = clock64(); clock64() - start < 2000000;)
        ;
    *out = tex1Dfetch(line, 1);
}

static double at(Source source, float x, float y = 0, float z = 0)
{
    static double *out = upload(std::vector<double>(1));
    read<<<1, 1>>>(out, source, x, y, z);
    return download(out, 1)[0];
}

// Element i holds first + i.
static std::vector<float> ramp(size_t count, float first)
{
    std::vector<float> values(count);
    for (float &value : values)
        value = first++;
    return values;
}

static cudaArray *ramp_array(size_t height, size_t depth, unsigned flags = 0)
{
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    std::vector<float> values = ramp(W * H * D, 100);
    cudaMemcpy3DParms copy = {};
    OK(cudaMalloc3DArray(&copy.dstArray, &format, make_cudaExtent(W, height, depth), flags));
    copy.srcPtr = make_cudaPitchedPtr(values.data(), W * sizeof(float), W, H);
    copy.extent = make_cudaExtent(W, height ? height : 1, depth ? depth : 1);
    copy.kind = cudaMemcpyHostToDevice;
    OK(cudaMemcpy3D(&copy));
    return copy.dstArray;
}

static void test_linear_memory()
{
    float *data = upload(ramp(1000, 5));
    OK(cudaBindTexture(0, line, data));
    EXPECT(at(LINE, 999), 1004);
    OK(cudaBindTexture(NULL, line, data, 10 * sizeof(float)));
    EXPECT(at(LINE, 9), 14);
    EXPECT(at(LINE, 10), 0);
    EXPECT(read_in_other_file(data + 256, 2), 263);
    EXPECT(at(LINE, 2), 7);

    size_t offset = 0;
    OK(cudaBindTexture(&offset, line, data + 3, 40));
    EXPECT(offset, 12);
    offset = 0;
    OK(cudaGetTextureAlignmentOffset(&offset, line));
    EXPECT(at(LINE, offset / 4 + 9), 17);
    EXPECT(cudaBindTexture(0, line, data + 3, 40), cudaErrorInvalidValue);

    const textureReference *found;
    OK(cudaGetTextureReference(&found, &line));
    OK(cudaBindTexture(0, found, data + 512, &found->channelDesc, 40));
    EXPECT(at(LINE, 1), 518);
    OK(cudaUnbindTexture(found));

    OK(cudaBindTexture(0, halves, upload(std::vector<double>{1, 1.0 / 3}), 16));
    EXPECT(at(HALVES, 1), 1.0 / 3);
    OK(cudaBindTexture(0, sound, upload(std::vector<short>{0, -32767})));
    EXPECT(at(SOUND, 1), -1);
    OK(cudaBindTexture(0, never_read, data));
    texture<float> *local = (texture<float> *)calloc(1, sizeof line);
    EXPECT(cudaBindTexture(0, *local, data), cudaErrorInvalidTexture);
    free(local);
}

// A launch keeps the binding that it was started with.
static void test_rebinding_while_kernels_run()
{
    enum { STREAMS = 8 };
    float *data = upload(ramp(STREAMS * 256, 0)), *out = upload(ramp(STREAMS, 0));
    for (int i = 0; i < STREAMS; i++) {
        cudaStream_t stream;
        OK(cudaStreamCreate(&stream));
        OK(cudaBindTexture(0, line, data + i * 256, 1024));
        read_late<<<1, 1, 0, stream>>>(out + i);
        OK(cudaUnbindTexture(line));
    }
    for (int i = 0; i < STREAMS; i++)
        EXPECT(download(out, STREAMS)[i], i * 256 + 1);
}

static void test_pitched_memory()
{
    float *data;
    size_t pitch, row = W * sizeof(float);
    OK(cudaMallocPitch(&data, &pitch, row, H));
    OK(cudaMemcpy2D(data, pitch, ramp(W * H, 0).data(), row, row, H, cudaMemcpyHostToDevice));
    OK(cudaBindTexture2D(0, plane, data, cudaCreateChannelDesc<float>(), W, H, pitch));
    EXPECT(at(PLANE, 3, 2), 2 * W + 3);
    EXPECT(at(PLANE, 99, 99), W * H - 1);
    plane.filterMode = cudaFilterModeLinear;
    OK(cudaBindTexture2D(0, plane, data, W, H, pitch));
    EXPECT(at(PLANE, 1, 1), (0 + 1 + W + W + 1) / 4.0);
    plane.filterMode = cudaFilterModePoint;

    uchar4 *pixels = upload(std::vector<uchar4>(256, make_uchar4(0, 0, 0, 51)));
    OK(cudaBindTexture2D(0, picture, pixels, 128, 2, 512));
    EXPECT_NEAR(at(PICTURE, 5, 1), 0.2, 1e-6);
}

// The modes change after binding, which the old runtime allowed.
static void test_modes()
{
    OK(cudaBindTextureToArray(curve, ramp_array(0, 0)));
    EXPECT(at(CURVE, 2.75), 102);
    curve.filterMode = cudaFilterModeLinear;
    EXPECT(at(CURVE, 2.75), 102.25);
    curve.filterMode = cudaFilterModePoint;
    curve.normalized = true;
    float beyond = 1 + 1.5 / W;
    EXPECT(at(CURVE, beyond), 107);
    curve.addressMode[0] = curve.addressMode[1] = cudaAddressModeWrap;
    EXPECT(at(CURVE, beyond), 101);
    curve.addressMode[0] = cudaAddressModeMirror;
    EXPECT(at(CURVE, beyond), 106);
    curve.addressMode[0] = cudaAddressModeBorder;
    EXPECT(at(CURVE, beyond), 0);
}

static void test_arrays()
{
    cudaArray *texture = ramp_array(H, 0, cudaArraySurfaceLoadStore); // still a free name
    OK(cudaBindTextureToArray(plane, texture, plane.channelDesc));
    EXPECT(at(PLANE, 5, 3), 100 + 3 * W + 5);
    OK(cudaBindSurfaceToArray(canvas, texture));
    paint<<<1, dim3(W, H)>>>();
    EXPECT(at(PLANE, 5, 3), 53);
    EXPECT(at(CANVAS, 7, 1), 71);

    OK(cudaBindTextureToArray(scene::volume, ramp_array(H, D)));
    EXPECT(at(VOLUME, 1.5, 2.5, 1), 100 + W * H / 2 + 2 * W + 1);
    EXPECT(at(VOLUME, 1.5, 2.5, D + 1), 0);
    OK(cudaBindTextureToArray(layers, ramp_array(H, D, cudaArrayLayered)));
    EXPECT(at(LAYERS, 1, 2, 2), 100 + 2 * W * H + 2 * W + 1);
}

static void test_binding_after_a_reset()
{
    OK(cudaDeviceReset());
    EXPECT(read_in_other_file(upload(ramp(4, 40)), 3), 43);
}

int main()
{
    require_gpu();
    test_linear_memory();
    test_rebinding_while_kernels_run();
    test_pitched_memory();
    test_modes();
    test_arrays();
    test_binding_after_a_reset();
    return verdict("textures");
}
