// The matrix product as the calling thread computes it.
#pragma once

#include "map.cuh"

namespace nvccw
{

// c = alpha a b + beta c, on the part of c that `fill` names. With k = 0, a and b are not read.
template <class T> struct Gemm {
    View<T> a, b, c;
    T alpha, beta;
    int m, n, k;
    cublasFillMode_t fill;

    INLINE bool fills(int i, int j) const
    {
        return fill == CUBLAS_FILL_MODE_FULL || (fill == CUBLAS_FILL_MODE_LOWER ? i >= j : i <= j);
    }
    // Whether it fills any of the block whose corner is (i, j).
    INLINE bool touches(int i, int j, int rows, int columns) const
    {
        return fills(i + rows - 1, j) || fills(i, j + columns - 1);
    }
    // The same product, if it fills all of c.
    INLINE Gemm transposed() const
    {
        return {b.transposed(), a.transposed(), c.transposed(), alpha, beta, n, m, k, fill};
    }
    INLINE float alone_ns() const
    {
        return float(m) * n * (k + 4.f) * sizeof(T);
    }
};

// Computes the block of c at (i, j), sharing each number loaded among several products. A block
// that would cross the edge moves back inside, and skips what it then overlaps.
template <int ROWS, int COLUMNS, class T> INLINE void multiply_block(const Gemm<T> &g, int i, int j)
{
    int top = least(i, g.m - ROWS), left = least(j, g.n - COLUMNS);
    View<T> a = g.a.from(top, 0), b = g.b.from(0, left);
    T sums[COLUMNS][ROWS] = {};
#pragma unroll 1
    for (int k = g.k; k > 0; k--, a = a.from(0, 1), b = b.from(1, 0))
#pragma unroll
        for (int column = 0; column < COLUMNS; column++)
#pragma unroll
            for (int row = 0; row < ROWS; row++)
                sums[column][row] = times_plus(a(row, 0), b(0, column), sums[column][row]);
    View<T> c = g.c.from(top, left);
#pragma unroll
    for (int column = 0; column < COLUMNS; column++)
#pragma unroll
        for (int row = 0; row < ROWS; row++)
            if (top + row >= i && left + column >= j && g.fills(top + row, left + column))
                c.at(row, column) = blend(g.alpha, sums[column][row], g.beta, c.at(row, column));
}

template <int ROWS, int COLUMNS, class T> INLINE void multiply_blocks(const Gemm<T> &g)
{
#pragma unroll 1
    for (int j = 0; j < g.n; j += COLUMNS)
#pragma unroll 1
        for (int i = 0; i < g.m; i += ROWS)
            if (g.touches(i, j, ROWS, COLUMNS))
                multiply_block<ROWS, COLUMNS>(g, i, j);
}

template <class T> INLINE void multiply_here(const Gemm<T> &g)
{
    constexpr int ROWS = 16 / sizeof(T); // as many sums as a caller's 32 registers allow
    if (ROWS > 1 && g.m >= ROWS && g.n >= 2)
        multiply_blocks<ROWS, 2>(g);
    else
        multiply_blocks<1, 1>(g);
}

// Products of one shape. As an op for map(), element (e, index) is one number of one product.
template <class T> struct GemmBatch : Heavy {
    Gemm<T> first;
    Series<T> a, b, c;
    int count;

    INLINE Gemm<T> item(int index) const
    {
        Gemm<T> g = first;
        if (g.k) {
            g.a = a.item(g.a, index);
            g.b = b.item(g.b, index);
        }
        g.c = c.item(g.c, index);
        return g;
    }
    INLINE float element_ns() const
    {
        return (first.k + 4.f) * STEP_NS;
    }
    INLINE void store(int element, int index, int) const
    {
        multiply_block<1, 1>(item(index), element % first.m, element / first.m);
    }
};

} // namespace nvccw
