// Matrix routines, and the batched ones. A part of routines.cuh.
#pragma once

namespace nvccw
{

static INLINE Gemm<T> product(View<T> a, View<T> b, View<T> c, T alpha, T beta, int m, int n, int k,
                              Fill fill = CUBLAS_FILL_MODE_FULL)
{
    return {a, b, c, k ? alpha : T{}, beta, m, n, equals(alpha, 0) ? 0 : k, fill};
}

#define BEGIN_GEMM(count)                                                                          \
    BEGIN_CALL(h, fits(m, k, lda, op_a) && fits(k, n, ldb, op_b) && fits(m, n, ldc) && count >= 0, \
               m == 0 || n == 0 || count == 0);                                                    \
    NEED(alpha &&beta)

#define GEMM(a, b, c)                                                                              \
    product(matrix<T>(a, lda, op_a), matrix<T>(b, ldb, op_b), matrix<T>(c, ldc), *alpha, *beta, m, \
            n, k)

ENTRY Status NAME(gemm_v2)(Handle h, Operation op_a, Operation op_b, int m, int n, int k,
                           const T *alpha, const T *a, int lda, const T *b, int ldb, const T *beta,
                           T *c, int ldc)
{
    BEGIN_GEMM(1);
    multiply_inline(GEMM(a, b, c));
    return OK;
}

ENTRY Status NAME(gemmBatched)(Handle h, Operation op_a, Operation op_b, int m, int n, int k,
                               const T *alpha, const T *const a[], int lda, const T *const b[],
                               int ldb, const T *beta, T *const c[], int ldc, int count)
{
    BEGIN_GEMM(count);
    multiply(GemmBatch<T>{{}, GEMM(nullptr, nullptr, nullptr), {a, 0}, {b, 0}, {c, 0}, count});
    return OK;
}

ENTRY Status NAME(gemmStridedBatched)(Handle h, Operation op_a, Operation op_b, int m, int n, int k,
                                      const T *alpha, const T *a, int lda, Long stride_a,
                                      const T *b, int ldb, Long stride_b, const T *beta, T *c,
                                      int ldc, Long stride_c, int count)
{
    BEGIN_GEMM(count);
    multiply(
        GemmBatch<T>{{}, GEMM(a, b, c), {{}, stride_a}, {{}, stride_b}, {{}, stride_c}, count});
    return OK;
}

ENTRY Status NAME(syrk_v2)(Handle h, Fill fill, Operation op, int n, int k, const T *alpha,
                           const T *a, int lda, const T *beta, T *c, int ldc)
{
    BEGIN_CALL(h, either(fill) && fits(n, k, lda, op) && fits(n, n, ldc), n == 0);
    NEED(alpha && beta);
    View<T> left = matrix(a, lda, op == CUBLAS_OP_N ? op : CUBLAS_OP_T);
    multiply(product(left, left.transposed(), matrix(c, ldc), *alpha, *beta, n, n, k, fill));
    return OK;
}

ENTRY Status NAME(trsm_v2)(Handle h, cublasSideMode_t side, Fill fill, Operation op,
                           cublasDiagType_t diagonal, int m, int n, const T *alpha, const T *a,
                           int lda, T *b, int ldb)
{
    bool left = side == CUBLAS_SIDE_LEFT;
    int order = left ? m : n;
    bool valid = either(side) && either(fill) && either(diagonal);
    BEGIN_CALL(h, valid && fits(order, order, lda, op) && fits(m, n, ldb), m == 0 || n == 0);
    NEED(alpha);
    T scale = *alpha;
    View<T> system = matrix(a, lda, op), x = matrix(b, ldb);
    rescale(scale, x, m, n);
    if (equals(scale, 0))
        return OK;
    // X A = B is the transpose of a system from the left.
    bool lower = ((fill == CUBLAS_FILL_MODE_LOWER) == (op == CUBLAS_OP_N)) == left;
    solve(triangle(left ? system : system.transposed(), left ? x : x.transposed(), order, lower,
                   diagonal == CUBLAS_DIAG_UNIT),
          left ? n : m);
    return OK;
}

ENTRY Status NAME(geam)(Handle h, Operation op_a, Operation op_b, int m, int n, const T *alpha,
                        const T *a, int lda, const T *beta, const T *b, int ldb, T *c, int ldc)
{
    bool valid = fits(m, n, lda, op_a) && fits(m, n, ldb, op_b) && fits(m, n, ldc);
    BEGIN_CALL(h, valid, m == 0 || n == 0);
    NEED(alpha && beta);
    // In place, an operand must lie exactly on the result.
    NEED(a != c || (op_a == CUBLAS_OP_N && lda == ldc));
    NEED(b != c || (op_b == CUBLAS_OP_N && ldb == ldc));
    View<T> first = matrix(equals(*alpha, 0) ? nullptr : a, lda, op_a);
    View<T> second = matrix(equals(*beta, 0) ? nullptr : b, ldb, op_b);
    map(Combine<T>{{}, first, second, matrix(c, ldc), *alpha, *beta}, m, n);
    return OK;
}

ENTRY Status NAME(dgmm)(Handle h, cublasSideMode_t side, int m, int n, const T *a, int lda,
                        const T *x, int incx, T *c, int ldc)
{
    BEGIN_CALL(h, either(side) && fits(m, n, lda) && fits(m, n, ldc), m == 0 || n == 0);
    View<T> scales =
        side == CUBLAS_SIDE_LEFT ? vector(x, m, incx) : vector(x, n, incx).transposed();
    map(Product<T>{{}, matrix(a, lda), scales, matrix(c, ldc), number<T>(1), false}, m, n);
    return OK;
}

static INLINE Factors<T> factors(int n, const T *const a[], int lda, Operation op,
                                 const int *pivots, int *infos, int count)
{
    return {{}, matrix<T>(nullptr, lda, op), {a, 0}, const_cast<int *>(pivots), infos, n, count};
}

ENTRY Status NAME(getrfBatched)(Handle h, int n, T *const a[], int lda, int *pivots, int *infos,
                                int count)
{
    BEGIN_CALL(h, fits(n, n, lda) && count >= 0, n == 0 || count == 0);
    factorise_all<T>({factors(n, a, lda, CUBLAS_OP_N, pivots, infos, count)});
    return OK;
}

ENTRY Status NAME(getrsBatched)(Handle h, Operation op, int n, int columns, const T *const a[],
                                int lda, const int *pivots, T *const b[], int ldb, int *info,
                                int count)
{
    BEGIN_CALL(h, info, false);
    // Minus the position of the first bad argument, not counting the handle.
    *info = !known(op)         ? -1
            : n < 0            ? -2
            : columns < 0      ? -3
            : lda < most(n, 1) ? -5
            : ldb < most(n, 1) ? -8
            : count < 0        ? -10
                               : 0;
    NEED(*info == 0);
    if (n > 0 && columns > 0 && count > 0) {
        Factors<T> lu = factors(n, a, lda, op, pivots, nullptr, count);
        solve_all<T>({lu, matrix<T>(nullptr, ldb), {b, 0}, op != CUBLAS_OP_N, 0}, columns, false);
    }
    return OK;
}

ENTRY Status NAME(getriBatched)(Handle h, int n, const T *const a[], int lda, const int *pivots,
                                T *const c[], int ldc, int *infos, int count)
{
    BEGIN_CALL(h, fits(n, n, lda) && fits(n, n, ldc) && count >= 0, n == 0 || count == 0);
    Factors<T> lu = factors(n, a, lda, CUBLAS_OP_N, pivots, infos, count);
    solve_all<T>({lu, matrix<T>(nullptr, ldc), {c, 0}, false, 0}, n, true);
    return OK;
}

} // namespace nvccw
