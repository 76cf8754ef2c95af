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

// As many numbers as one instruction can load.
template <class T> struct alignas(16) Run {
    static constexpr int LENGTH = 16 / sizeof(T);
    T numbers[LENGTH];
};

// Whether each column of `a` is a whole number of aligned runs.
template <class T> INLINE bool in_runs(View<T> a, int rows)
{
    return a.down == 1 && !a.conjugated && Word(a.data) % 16 == 0 &&
           (a.across | rows) % Run<T>::LENGTH == 0;
}

// When threads have matrices of their own, each load is a trip to the cache for each thread, and
// trips are all that counts. So c is computed in blocks, which use each number several times.
template <int ROWS, int COLUMNS, class T> INLINE void multiply_block(const Gemm<T> &g, int i, int j)
{
    int rows = g.m - i, columns = g.n - j;
    View<T> a = g.a.from(i, 0), b = g.b.from(0, j), c = g.c.from(i, j);
    T sums[COLUMNS][ROWS] = {};
#pragma unroll 1
    for (int k = g.k; k > 0; k--, a = a.from(0, 1), b = b.from(1, 0)) {
        T right[COLUMNS];
#pragma unroll
        for (int column = 0; column < COLUMNS; column++)
            right[column] = column == 0 || column < columns ? b(0, column) : T{};
#pragma unroll
        for (int row = 0; row < ROWS; row++) {
            T left = row == 0 || row < rows ? a(row, 0) : T{};
#pragma unroll
            for (int column = 0; column < COLUMNS; column++)
                sums[column][row] = times_plus(left, right[column], sums[column][row]);
        }
    }
#pragma unroll
    for (int column = 0; column < COLUMNS; column++)
#pragma unroll
        for (int row = 0; row < ROWS; row++)
            if (row < rows && column < columns && g.fills(i + row, j + column))
                c.at(row, column) = blend(g.alpha, sums[column][row], g.beta, c.at(row, column));
}

// The same for a block of one run by two columns, when all three matrices are in runs.
template <class T> INLINE void multiply_runs(const Gemm<T> &g, int i, int j)
{
    constexpr int LENGTH = Run<T>::LENGTH;
    const T *a = g.a.data + i, *b = g.b.data + Long(j) * g.b.across;
    Run<T> sums[2] = {};
#pragma unroll 1
    for (int k = g.k; k > 0; k -= LENGTH, b += LENGTH) {
        Run<T> right[2] = {*(const Run<T> *)b, *(const Run<T> *)(b + g.b.across)};
#pragma unroll
        for (int step = 0; step < LENGTH; step++, a += g.a.across) {
            Run<T> left = *(const Run<T> *)a;
#pragma unroll
            for (int e = 0; e < 2 * LENGTH; e++) {
                T &sum = sums[e / LENGTH].numbers[e % LENGTH];
                sum = times_plus(left.numbers[e % LENGTH], right[e / LENGTH].numbers[step], sum);
            }
        }
    }
#pragma unroll
    for (int column = 0; column < 2; column++) {
        auto *c = (Run<T> *)(g.c.data + i + Long(j + column) * g.c.across);
        Run<T> run = equals(g.beta, 0) ? Run<T>{} : *c;
#pragma unroll
        for (int row = 0; row < LENGTH; row++)
            run.numbers[row] = blend(g.alpha, sums[column].numbers[row], g.beta, run.numbers[row]);
        *c = run;
    }
}

#ifndef RF
#define RF 4
#define CF 2
#define RD 2
#define CD 2
#endif
template <class T> INLINE void multiply_here(const Gemm<T> &g)
{
    if constexpr (!COMPLEX<T>)
        if (in_runs(g.a, g.m) && in_runs(g.b, g.k) && in_runs(g.c, g.m) && g.n % 2 == 0 &&
            g.fill == CUBLAS_FILL_MODE_FULL) {
#pragma unroll 1
            for (int j = 0; j < g.n; j += 2)
#pragma unroll 1
                for (int i = 0; i < g.m; i += Run<T>::LENGTH)
                    multiply_runs(g, i, j);
            return;
        }
    // As many sums as a caller's 32 registers allow.
    constexpr int ROWS = sizeof(T) == 4 ? RF : sizeof(T) == 8 ? RD : 1;
    constexpr int COLUMNS = sizeof(T) == 4 ? CF : sizeof(T) == 8 ? CD : 1;
#pragma unroll 1
    for (int j = 0; j < g.n; j += COLUMNS)
#pragma unroll 1
        for (int i = 0; i < g.m; i += ROWS)
            if (g.touches(i, j, ROWS, COLUMNS))
                multiply_block<ROWS, COLUMNS>(g, i, j);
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
