// The matrix product as a warp computes it, when its threads call at once.
//
// Threads that each walk their own matrices touch 32 cache lines with every load. So they pool
// their products, and take them in turn with neighbouring threads on neighbouring numbers.
#pragma once

#include "gemm.cuh"

namespace nvccw
{

// The threads of a warp that arrived here together.
struct Company {
    unsigned mask = __activemask();

    template <class T> INLINE T *from(unsigned lane, T *address) const
    {
        return (T *)__shfl_sync(mask, Word(address), lane);
    }
    template <class... V> INLINE bool agrees_on(V... values) const
    {
        return __all_sync(mask, (... & (__shfl_sync(mask, values, 0) == values)));
    }
    template <class T> INLINE bool can_share(View<T> a) const
    {
        return agrees_on(a.down, a.across, int(a.conjugated)) &&
               !__any_sync(mask, __isLocal(a.data));
    }
};

// Returns false, in all the company, unless the products differ only in where their matrices are.
template <class T> INLINE bool multiply_together(const Gemm<T> &g)
{
    constexpr unsigned FEWEST = 8, MOST_ELEMENTS = 1 << 26;
    Company company;
    unsigned size = __popc(company.mask), lane;
    if (size < FEWEST || (company.mask & (company.mask + 1))) // it must be the first lanes
        return false;
    if (!company.agrees_on(g.m, g.n, g.k, int(g.fill), real(g.alpha), imag(g.alpha), real(g.beta),
                           imag(g.beta)) ||
        !company.can_share(g.a) || !company.can_share(g.b) || !company.can_share(g.c) ||
        Long(g.m) * g.n > MOST_ELEMENTS)
        return false;

    asm("mov.u32 %0, %%laneid;" : "=r"(lane));
    __syncwarp(company.mask);
    constexpr int SIDE = COMPLEX<T> ? 1 : 2; // of one thread's block
    unsigned down = pieces(g.m, SIDE), across = pieces(g.n, SIDE);
#pragma unroll 1
    for (unsigned block = lane; block < size * down * across; block += size) {
        unsigned column = block / down, owner = column / across;
        Gemm<T> theirs = g;
        theirs.a.data = company.from(owner, g.a.data);
        theirs.b.data = company.from(owner, g.b.data);
        theirs.c.data = company.from(owner, g.c.data);
        multiply_block<SIDE, SIDE>(theirs, block % down * SIDE, column % across * SIDE);
    }
    __syncwarp(company.mask);
    return true;
}

} // namespace nvccw
