// The calling thread's side of a job. The workers' side is in runtime.cuh.
#pragma once

#include "reduce.cuh"
#include "thread.cuh"

namespace nvccw
{

// Few, so that our launches leave the queue to the user's.
constexpr unsigned JOBS = 64;
__device__ Job jobs[JOBS];

constexpr unsigned CANCELLED = 1u << 31; // as a count of claimed tiles, more than any job has

INLINE Job *hire(Crew crew, const void *task, unsigned task_size, Word deadline)
{
    unsigned pause_ns = 100;
    for (Word turn = mix(block_id(), threadIdx.x); now_ns() < deadline; turn++) {
        Job *job = &jobs[turn % JOBS];
        if (!fresh(job->users) && !atomicCAS(&job->users, 0, crew.blocks + 1)) {
            job->claimed = job->done = job->finished = 0;
            __threadfence();
            auto fill = [=](void *parameters) {
                auto *order = (Order<unsigned> *)parameters;
                order->job = job;
                order->tiles = crew.tiles;
                for (unsigned i = 0; i < task_size / sizeof(Word); i++)
                    ((Word *)&order->task)[i] = ((const Word *)task)[i];
            };
            if (launch(crew.kernel, crew.blocks, crew.threads, cudaStreamFireAndForget, fill))
                return job;
            atomicExch(&job->users, 0);
        }
        rest(pause_ns);
        pause_ns = least(2 * pause_ns, 100000u);
    }
    return nullptr;
}

OUTLINE bool run_job(Crew crew, const void *task, unsigned task_size, float patience_ns,
                     void *answer, unsigned answer_size)
{
    constexpr float LEAST_PATIENCE_NS = 50000; // workers need some time even on an idle GPU
    Word deadline = now_ns() + Word(most(patience_ns, LEAST_PATIENCE_NS));
    Job *job = hire(crew, task, task_size, deadline);
    if (!job)
        return false;
    while (!fresh(job->claimed) && now_ns() < deadline)
        rest(100);
    bool begun = atomicCAS(&job->claimed, 0, CANCELLED) != 0;
    if (begun) {
        while (!fresh(job->finished))
            rest(100);
        __threadfence();
        if (answer) {
            memcpy(answer, job->scratch, answer_size);
            __threadfence();
        }
    }
    atomicSub(&job->users, 1);
    return begun;
}

struct CountUnreachable : Sum<int> {
    const void *const *list;

    INLINE bool reachable() const
    {
        return true;
    }
    INLINE int term(int, int j) const
    {
        return !is_global(list[j]);
    }
};

OUTLINE bool all_global(const void *const *list, int count)
{
    return !list || (is_global(list) && reduce(CountUnreachable{{}, list}, count) == 0);
}

} // namespace nvccw
