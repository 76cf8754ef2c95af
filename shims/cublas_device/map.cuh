// map(op, rows, columns) does op.store(i, j, op.load(i, j)) for every element, in any order.
// op.reachable() says whether a worker kernel may do it.
#pragma once

#include "runtime.cuh"

namespace nvccw
{

// The base of an op that moves a few numbers: workers load several elements before they store.
template <class T> struct Light {
    static constexpr int THREADS = 256, BLOCKS_PER_SM = 4, UNROLL = 32 / sizeof(T);
    struct Pair {
        T first, second;
    };

    INLINE float element_ns() const
    {
        return 60;
    }
};

// The base of an op whose element is a whole computation, all of it in store().
struct Heavy {
    static constexpr int THREADS = 64, BLOCKS_PER_SM = 8, UNROLL = 1;
    static constexpr float STEP_NS = 30; // a multiplication whose operands come from memory

    INLINE int load(int, int) const
    {
        return 0;
    }
};

template <class Op> INLINE void map_here(const Op &op, int rows, int columns)
{
    for (int j = 0; j < columns; j++)
#pragma unroll 1
        for (int i = 0; i < rows; i++)
            op.store(i, j, op.load(i, j));
}

#ifdef __CUDACC__
template <class Op> struct MapTask {
    static constexpr int THREADS = Op::THREADS, BLOCKS_PER_SM = Op::BLOCKS_PER_SM;
    static constexpr int ROUND = THREADS * Op::UNROLL;
    static constexpr bool CONCLUDES = false;
    using Shared = int;

    Op op;
    unsigned rows, columns, rounds;

    INLINE void compute(unsigned tile, Shared &, Job &) const
    {
        // Threads take the elements in turn, down one column after another.
        Word first = Word(tile) * rounds * ROUND + threadIdx.x;
        uint2 next = {unsigned(first % rows), unsigned(first / rows)};
        uint2 step = {THREADS % rows, THREADS / rows};
        auto advance = [&](uint2 &at) {
            bool wraps = at.x + step.x >= rows;
            at = {at.x + step.x - (wraps ? rows : 0), at.y + step.y + wraps};
        };
#pragma unroll 1
        for (unsigned round = 0; round < rounds; round++) {
            decltype(op.load(0, 0)) values[Op::UNROLL];
            uint2 at = next;
#pragma unroll
            for (int u = 0; u < Op::UNROLL; u++, advance(at))
                values[u] = op.load(at.x, least(at.y, columns - 1));
#pragma unroll
            for (int u = 0; u < Op::UNROLL; u++, advance(next))
                if (next.y < columns)
                    op.store(next.x, next.y, values[u]);
        }
    }
};

template <class Op>
INLINE bool spread_map(const Op &op, unsigned rows, unsigned columns, float alone_ns)
{
    constexpr Word ROUND = MapTask<Op>::ROUND, AMPLE_TILES = 8192;
    Word count = Word(rows) * columns;
    unsigned rounds = pieces(count, ROUND * AMPLE_TILES);
    return spread(MapTask<Op>{op, rows, columns, rounds}, pieces(count, ROUND * rounds), alone_ns);
}
#endif

template <class Op> OUTLINE void map(const Op &op, int rows, int columns = 1)
{
#ifdef __CUDACC__
    float count = float(rows) * columns, alone_ns = op.element_ns() * count;
    if (count > 1 && worth_a_job(alone_ns) && op.reachable() &&
        spread_map(op, rows, columns, alone_ns))
        return;
#endif
    map_here(op, rows, columns);
}

} // namespace nvccw
