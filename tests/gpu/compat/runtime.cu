// Removed runtime calls, cudaDeviceProp's removed fields, cuCtxCreate and NVTX 2.
#include <cuda.h>
#include <nvToolsExt.h>

#include "check.h"
#include "runtime.h"

__global__ void finish_late(int *flag, int value)
{
    for (long long start = clock64(); clock64() - start < 50000000;)
        ;
    *flag = value;
}

// From the driver, whereas the shim asks the runtime.
static int attribute(CUdevice_attribute which)
{
    int value = -1;
    OK(cuDeviceGetAttribute(&value, which, 0));
    return value;
}

static void test_fields()
{
    cudaDeviceProp p;
    char name[256];
    OK(cudaGetDeviceProperties(&p, 0));
    OK(cuDeviceGetName(name, sizeof name, 0));
    OK(strcmp(p.name, name));
    EXPECT(p.clockRate > 100000, true);
    EXPECT(p.clockRate, attribute(CU_DEVICE_ATTRIBUTE_CLOCK_RATE));
    EXPECT(p.memoryClockRate, attribute(CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE));
    EXPECT(p.computeMode, attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_MODE));
    EXPECT(p.deviceOverlap, attribute(CU_DEVICE_ATTRIBUTE_GPU_OVERLAP));
    EXPECT(p.kernelExecTimeoutEnabled, attribute(CU_DEVICE_ATTRIBUTE_KERNEL_EXEC_TIMEOUT));
    EXPECT(p.maxTexture1DLinear, attribute(CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE1D_LINEAR_WIDTH));
    EXPECT(p.singleToDoublePrecisionPerfRatio,
           attribute(CU_DEVICE_ATTRIBUTE_SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO));

    int multiprocessors = 0;
    EXPECT(modern_size(), sizeof p);
    EXPECT(modern_copy(p, &multiprocessors).clockRate, p.clockRate);
    EXPECT(multiprocessors, attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT));
    EXPECT(host_reads_clock(p), p.clockRate);
    EXPECT(host_memory_clock(), p.memoryClockRate);
    EXPECT(c_clock(), p.clockRate);
    OK(cudaGetLastError());
    EXPECT(cudaGetDeviceProperties(&p, 9999), cudaErrorInvalidDevice);
    cudaGetLastError();
}

static void test_thread_calls()
{
    int *flag;
    OK(cudaMallocHost(&flag, sizeof *flag));
    finish_late<<<1, 1>>>(flag, 1);
    OK(cudaThreadSynchronize());
    EXPECT(*flag, 1);
    finish_late<<<1, 1>>>(flag, 2);
    OK(bare_synchronize());
    EXPECT(*flag, 2);

    size_t stack = 0;
    cudaFuncCache cache = cudaFuncCachePreferNone;
    OK(cudaThreadSetLimit(cudaLimitStackSize, 2048));
    OK(cudaThreadGetLimit(&stack, cudaLimitStackSize));
    EXPECT(stack, 2048);
    OK(cudaThreadSetCacheConfig(cudaFuncCachePreferL1));
    OK(cudaThreadGetCacheConfig(&cache));
    EXPECT(cache, cudaFuncCachePreferL1);

    unsigned flags;
    int is_active = -1;
    OK(cudaThreadExit());
    OK(cuDevicePrimaryCtxGetState(0, &flags, &is_active));
    EXPECT(is_active, 0);
}

static void test_managed_memory()
{
    enum { SIZE = 1 << 16 };
    char *data;
    if (!attribute(CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS)) {
        puts("skipped prefetching and advice, which this GPU lacks");
        return;
    }
    OK(cudaMallocManaged(&data, SIZE));
    for (int device : {0, int(cudaCpuDeviceId)}) {
        int seen = 99;
        OK(cudaMemPrefetchAsync(data, SIZE, device));
        OK(cudaMemRangeGetAttribute(&seen, 4, cudaMemRangeAttributeLastPrefetchLocation, data,
                                    SIZE));
        EXPECT(seen, device);
        OK(cudaMemAdvise(data, SIZE, cudaMemAdviseSetPreferredLocation, device));
        OK(cudaMemRangeGetAttribute(&seen, 4, cudaMemRangeAttributePreferredLocation, data, SIZE));
        EXPECT(seen, device);
    }

    // The new forms, in a file that has the old ones.
    auto prefetch = &cudaMemPrefetchAsync;
    int seen = 99;
    OK(prefetch(data, SIZE, {cudaMemLocationTypeDevice, 0}, 0, 0));
    OK(cudaMemRangeGetAttribute(&seen, 4, cudaMemRangeAttributeLastPrefetchLocation, data, SIZE));
    EXPECT(seen, 0);
    OK(cudaMemPrefetchAsync(data, SIZE, {cudaMemLocationTypeHost}, 0));
    OK(cudaMemRangeGetAttribute(&seen, 4, cudaMemRangeAttributeLastPrefetchLocation, data, SIZE));
    EXPECT(seen, cudaCpuDeviceId);
    OK(cudaMemAdvise(data, SIZE, cudaMemAdviseSetPreferredLocation,
                     {cudaMemLocationTypeDevice, 0}));
    OK(cudaMemRangeGetAttribute(&seen, 4, cudaMemRangeAttributePreferredLocation, data, SIZE));
    EXPECT(seen, 0);
    OK(cudaFree(data));
}

static void test_contexts()
{
    CUcontext made, current;
    unsigned flags = 0;
    OK(cuCtxCreate(&made, CU_CTX_SCHED_YIELD, 0));
    OK(cuCtxGetCurrent(&current));
    EXPECT(current == made, true);
    OK(cuCtxGetFlags(&flags));
    EXPECT(flags & CU_CTX_SCHED_MASK, CU_CTX_SCHED_YIELD);
    OK(cuCtxDestroy(made));
    decltype(&cuCtxCreate) create = cuCtxCreate;
    OK(create(&made, NULL, 0, 0));
    OK(cuCtxDestroy(made));
    EXPECT(c_context_flags(CU_CTX_SCHED_BLOCKING_SYNC), CU_CTX_SCHED_BLOCKING_SYNC);
}

int main()
{
    require_gpu();
    // Without a profiler, NVTX counts no ranges; with one, this is the first.
    int depth = nvtxRangePushA("old code");
    EXPECT(depth == NVTX_NO_PUSH_POP_TRACKING || depth == 0, true);
    test_fields();
    test_thread_calls();
    test_managed_memory();
    test_contexts();
    nvtxRangePop();
    return verdict("runtime");
}
