// Waiting for a block's child kernels, which CUDA 12 no longer offers.
//
// Each launch is counted in a hash table under the launching block's id. It is followed in its
// stream by a marker kernel, which decrements the count.
#pragma once

#include "handles.cuh"

#include <stdio.h>

__device__ unsigned nvccw_child_wait_ms = 5000;

namespace nvccw
{

// An entry is the high bits of a block's id, and a count. An entry whose count is 0 is free.
constexpr unsigned CHILD_COUNTS = 1 << 16;
constexpr Word COUNT_BITS = (1 << 20) - 1;
__device__ Word child_counts[CHILD_COUNTS];
__device__ unsigned child_counts_probes; // the length of the longest search for a free entry

__device__ unsigned waiters[CHILD_COUNTS]; // the threads that wait on each entry
__device__ unsigned children_finished, blocks_waiting;
__device__ Word stalled_grid = ~Word(0);

INLINE bool counts_for(Word entry, Word block)
{
    return (entry & COUNT_BITS) && (entry ^ block) <= COUNT_BITS;
}

// CUDA does not promise that a child runs while its parent does: if waiting blocks fill the GPU,
// it never will. So a wait ends when no child at all has finished for too long.
class WaitTimeout
{
    unsigned &entry_waiters;
    unsigned finished = load_volatile(children_finished);
    Word since = now_ns();

    static INLINE Word limit_ns()
    {
        Word usual = nvccw_child_wait_ms * Word(1000000);
        if (load_volatile(stalled_grid) == grid_id())
            return usual / 500; // or each wave of blocks would wait the full time again
        Word blocks = most<Word>(grid_blocks(), load_volatile(blocks_waiting));
        return 2 * blocks >= multiprocessors() ? usual : usual * 120;
    }

  public:
    INLINE explicit WaitTimeout(const Word *entry) : entry_waiters(waiters[entry - child_counts])
    {
        if (atomicAdd(&entry_waiters, 1) == 0)
            atomicAdd(&blocks_waiting, 1);
    }
    INLINE ~WaitTimeout()
    {
        if (atomicSub(&entry_waiters, 1) == 1)
            atomicSub(&blocks_waiting, 1);
    }
    OUTLINE bool keep_waiting()
    {
        sleep_ns(200);
        if (unsigned count = load_volatile(children_finished); count != finished) {
            finished = count;
            since = now_ns();
        }
        if (now_ns() - since < limit_ns())
            return true;
        if (atomicExch(&stalled_grid, grid_id()) != grid_id())
            printf("nvccw: error: a kernel gave up waiting for its child kernels, so its cuBLAS "
                   "calls and cudaDeviceSynchronize fail. If it leaves them no room on the GPU, "
                   "launch fewer blocks; if they are slow, raise nvccw_child_wait_ms.\n");
        return false;
    }
};

__global__ void __launch_bounds__(1) marker(Word *entry)
{
    __threadfence();
    atomicAdd(entry, ~Word(0));
    atomicAdd(&children_finished, 1);
}

// Returns the entry that counts one more child of this block, or null if the table is full.
INLINE Word *count_child()
{
    Word block = block_id();
    for (unsigned probe = 0; probe < CHILD_COUNTS;) {
        Word *entry = &child_counts[(block + probe) % CHILD_COUNTS];
        Word seen = load_volatile(*entry);
        if ((seen & COUNT_BITS) && !counts_for(seen, block)) {
            probe++;
        } else if (atomicCAS(entry, seen, (block & ~COUNT_BITS) + (seen & COUNT_BITS) + 1) ==
                   seen) {
            atomicMax(&child_counts_probes, probe + 1);
            __threadfence();
            return entry;
        }
    }
    return nullptr;
}

// If no marker can be queued, the child stays counted, and waiting for it reports an error.
static OUTLINE void follow_with_marker(Word *entry, cudaStream_t stream)
{
    auto fill = [=](void *parameters) { *(Word **)parameters = entry; };
    WaitTimeout timeout(entry);
    while (!launch((const void *)marker, 1, 1, stream, fill) && timeout.keep_waiting())
        ;
}

// Calls `enqueue`, which puts work in `stream`, and counts that work.
template <class Enqueue> INLINE cudaError_t track(cudaStream_t &stream, Enqueue enqueue)
{
    if (stream == cudaStreamTailLaunch) // it runs after this grid, so we cannot wait for it
        return enqueue();
    // No marker can follow a fire-and-forget launch. A launch in a new stream is equivalent.
    bool own_stream = stream == cudaStreamFireAndForget;
    auto create = [&] { return cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking); };
    if (own_stream)
        if (cudaError_t error = one_lane_at_a_time(create))
            return error;
    Word *entry = count_child();
    cudaError_t error = entry ? enqueue() : cudaErrorLaunchPendingCountExceeded;
    if (!error)
        follow_with_marker(entry, stream);
    else if (entry)
        atomicAdd(entry, ~Word(0));
    if (own_stream)
        one_lane_at_a_time([&] { return cudaStreamDestroy(stream); });
    return error;
}

#define TRACKED(name, parameters, arguments)                                                       \
    extern "C" __device__ cudaError_t nvccw_##name parameters                                      \
    {                                                                                              \
        return track(                                                                              \
            s, [&] { return one_lane_at_a_time([&] { return __cudaCDP2##name arguments; }); });    \
    }
NVCCW_STREAM_WORK(TRACKED)

extern "C" __device__ void *nvccw_begin_launch(void *kernel, dim3 grid, dim3 block, unsigned shared)
{
    return one_lane_at_a_time(
        [&] { return cudaGetParameterBufferV2(kernel, grid, block, shared); });
}

extern "C" __device__ void *nvccw_get_parameters(size_t alignment, size_t size)
{
    return one_lane_at_a_time([&] { return cudaGetParameterBuffer(alignment, size); });
}

// Counts whatever `stream` holds as one more child.
static OUTLINE cudaError_t count_stream(cudaStream_t stream)
{
    return track(stream, [] { return cudaSuccess; });
}

__device__ cudaError_t wait_before_call(cublasHandle_t handle)
{
    if (UNCOUNTED_LAUNCHES)
        if (Settings *settings = find_settings(handle, false); settings && settings->stream)
            if (cudaError_t error = count_stream(settings->stream))
                return error;
    return nvccw_wait_for_children();
}

extern "C" __device__ cudaError_t nvccw_wait_for_children(void)
{
    if (UNCOUNTED_LAUNCHES && (count_stream(nullptr) || count_stream(cudaStreamPerThread)))
        return cudaErrorLaunchPendingCountExceeded;
    Word block = block_id();
    for (unsigned probe = 0, probes = child_counts_probes; probe < probes; probe++) {
        const Word &entry = child_counts[(block + probe) % CHILD_COUNTS];
        if (counts_for(load_volatile(entry), block))
            for (WaitTimeout timeout(&entry); counts_for(load_volatile(entry), block);)
                if (!timeout.keep_waiting())
                    return cudaErrorLaunchTimeout;
    }
    __threadfence();
    return cudaSuccess;
}

} // namespace nvccw
