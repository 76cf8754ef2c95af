#pragma once

#include "level2.h"

ROUTINE(gemm);
ROUTINE(gemmBatched);
ROUTINE(gemmStridedBatched);
ROUTINE(syrk);
ROUTINE(trsm);
ROUTINE(geam);
ROUTINE(dgmm);

// `count` matrices side by side, each of which op makes rows x columns.
template <class T> struct Batch : Matrix<T> {
    int width, count;

    Batch(cublasOperation_t op, int rows, int columns, int count, int padding)
        : Matrix<T>(op == N ? rows : columns, (op == N ? columns : rows) * count, padding),
          width(op == N ? columns : rows), count(count)
    {
    }
    Exact entry(int index, cublasOperation_t op, int i, int j)
    {
        return op == N ? (*this)(op, i, j + index * width) : (*this)(op, i + index * width, j);
    }
    long long stride() const
    {
        return (long long)this->ld * width;
    }
    Memory<T *> list()
    {
        std::vector<T *> addresses;
        for (int index = 0; index < count; index++)
            addresses.push_back(this->get() + index * stride());
        return Memory<T *>(addresses);
    }
};

enum Form { PLAIN, LISTED, STRIDED };

template <class T>
void test_gemm(Shape shape, cublasOperation_t op_a, cublasOperation_t op_b, Scalars scalars,
               Form form = PLAIN, int count = 1)
{
    auto [m, n, k] = shape;
    begin_case("gemm", m, n, k, op_a, op_b, scalars, form, count);
    Batch<T> a(op_a, m, k, count, 1), b(op_b, k, n, count, 2), c(N, m, n, count, 3);
    Weights<T> w(scalars, a, c);
    if (form == PLAIN)
        CALL(gemm, op_a, op_b, m, n, k, w.alpha, a, a.ld, b, b.ld, w.beta, c, c.ld);
    else if (form == LISTED)
        CALL(gemmBatched, op_a, op_b, m, n, k, w.alpha, a.list(), a.ld, b.list(), b.ld, w.beta,
             c.list(), c.ld, count);
    else
        CALL(gemmStridedBatched, op_a, op_b, m, n, k, w.alpha, a, a.ld, a.stride(), b, b.ld,
             b.stride(), w.beta, c, c.ld, c.stride(), count);
    c.each([&](int i, int column) {
        int index = column / shape.n, j = column % shape.n;
        w.update(c(i, column), sum(shape.k, [&](int l) {
                     return a.entry(index, op_a, i, l) * b.entry(index, op_b, l, j);
                 }));
    });
    CHECK(c.matches(growth(k)));
}

template <class T>
void test_syrk(int n, int k, cublasFillMode_t fill, cublasOperation_t op, Scalars scalars)
{
    begin_case("syrk", n, k, fill, op, scalars);
    Batch<T> a(op, n, k, 1, 1), c(N, n, n, 1, 2);
    Weights<T> w(scalars, a, c);
    CALL(syrk, fill, op, n, k, w.alpha, a, a.ld, w.beta, c, c.ld);
    c.each([&](int i, int j) {
        if (in_triangle(fill, i, j))
            w.update(c(i, j), sum(k, [&](int l) { return a(op, i, l) * a(op, j, l); }));
    });
    CHECK(c.matches(growth(k)));
}

template <class T>
void test_trsm(int m, int n, cublasSideMode_t side, cublasFillMode_t fill, cublasOperation_t op,
               cublasDiagType_t diagonal, Exact scale)
{
    begin_case("trsm", m, n, side, fill, op, diagonal);
    Triangular<T> a(side == LEFT ? m : n, fill, diagonal);
    Matrix<T> b(m, n, 2), answer(m, n), alpha(scale);
    b.each([&](int i, int j) {
        b(i, j) = sum(a.rows, [&](int l) {
            return side == LEFT ? a.entry(op, i, l) * answer(l, j)
                                : answer(i, l) * a.entry(op, l, j);
        });
    });
    if (scale == 0.0)
        a.poison();
    CALL(trsm, side, fill, op, diagonal, m, n, alpha, a, a.ld, b, b.ld);
    b.each([&](int i, int j) { b(i, j) = alpha() * answer(i, j); });
    CHECK(b.matches(8));
}

template <class T>
void test_geam(int m, int n, cublasOperation_t op_a, cublasOperation_t op_b, Scalars scalars)
{
    begin_case("geam", m, n, op_a, op_b, scalars);
    Batch<T> a(op_a, m, n, 1, 1), b(op_b, m, n, 1, 2), c(N, m, n, 1, 3);
    Weights<T> w(scalars, a, b);
    c.poison();
    CALL(geam, op_a, op_b, m, n, w.alpha, a, a.ld, w.beta, b, b.ld, c, c.ld);
    c.each([&](int i, int j) { w.update(c(i, j) = b(op_b, i, j), a(op_a, i, j)); });
    CHECK(c.matches());
    CALL(geam, op_a, N, m, n, w.alpha, a, a.ld, w.beta, c, c.ld, c, c.ld);
    c.each([&](int i, int j) { w.update(c(i, j), a(op_a, i, j)); });
    CHECK(c.matches(2));
}

template <class T> void test_dgmm(int m, int n, cublasSideMode_t side, int inc)
{
    begin_case("dgmm", m, n, side, inc);
    Matrix<T> a(m, n, 1), c(m, n, 2);
    Vector<T> x(side == LEFT ? m : n, inc);
    c.poison();
    CALL(dgmm, side, m, n, a, a.ld, x, inc, c, c.ld);
    c.each([&](int i, int j) { c(i, j) = a(i, j) * x(side == LEFT ? i : j); });
    CHECK(c.matches());
}

template <class T> void test_level3_refusals()
{
    begin_case("level 3 refusals");
    Matrix<T> a(3, 3), b(3, 3), c(3, 3), one(1.0);
    REFUSED(gemm, N, N, 3, 3, -1, one, a, 3, b, 3, one, c, 3);
    REFUSED(gemm, CUBLAS_OP_T, N, 2, 3, 3, one, a, 2, b, 3, one, c, 3);
    REFUSED(gemm, N, N, 3, 3, 3, one, a, 3, b, 3, one, c, 2);
    REFUSED(gemm, cublasOperation_t(3), N, 3, 3, 3, one, a, 3, b, 3, one, c, 3);
    REFUSED(gemm, N, N, 3, 3, 3, (T *)nullptr, a, 3, b, 3, one, c, 3);
    REFUSED(gemmStridedBatched, N, N, 3, 3, 3, one, a, 3, 0LL, b, 3, 0LL, one, c, 3, 0LL, -1);
    REFUSED(syrk, LOWER, N, 3, 3, one, a, 2, one, c, 3);
    REFUSED(trsm, CUBLAS_SIDE_RIGHT, LOWER, N, UNIT, 2, 3, one, a, 2, b, 3);
    REFUSED(geam, CUBLAS_OP_T, N, 3, 3, one, c, 3, one, b, 3, c, 3);
    REFUSED(dgmm, LEFT, 3, 3, a, 2, b, 1, c, 3);
    CHECK(b.matches(0) && c.matches(0));
}

template <class T> void test_products()
{
    auto shapes = cases<Shape>({{0, 2, 2}, {2, 0, 2}, {5, 3, 0}, {1, 1, 1}, {3, 1, 4}, {9, 7, 5}},
                               {{131, 67, 45}, {1, 300, 90}, {300, 1, 90}, {2, 3, 3001}});
    for (auto op_a : OPERATIONS)
        for (auto op_b : OPERATIONS) {
            for (Shape shape : shapes)
                for (Scalars scalars : {RANDOM, ZERO_BETA, ZERO_ALPHA})
                    test_gemm<T>(shape, op_a, op_b, scalars);
            for (Form form : {LISTED, STRIDED}) {
                test_gemm<T>({3, 5, 2}, op_a, op_b, RANDOM, form, 2);
                test_gemm<T>({4, 3, 5}, op_a, op_b, ZERO_BETA, form, 700);
                test_gemm<T>({70, 19, 21}, op_a, op_b, RANDOM, form, 5);
            }
        }
    // Nearly a whole number of waves of the largest tiles, on GPUs of many sizes.
    if (on_gpu) {
        test_gemm<T>({2041, 2035, 35}, N, N, RANDOM);
        test_gemm<T>({2041, 2035, 9}, CUBLAS_OP_C, CUBLAS_OP_T, ZERO_BETA);
        test_gemm<T>({1020, 1021, 520}, N, N, ZERO_BETA); // the same tiles, in slices
    }
}

template <class T> void test_level3()
{
    test_products<T>();
    for (auto [m, n, inc] :
         cases<Shape>({{0, 2, 1}, {2, 0, 1}, {1, 1, 1}, {6, 5, -2}, {35, 67, 1}}, {{163, 70, 3}}))
        for (auto op : OPERATIONS)
            for (auto fill : FILLS) {
                for (Scalars scalars : {RANDOM, ZERO_BETA, ZERO_ALPHA}) {
                    test_geam<T>(m, n, op, fill == LOWER ? N : CUBLAS_OP_C, scalars);
                    if (op != CUBLAS_OP_C)
                        test_syrk<T>(m, n, fill, op, scalars);
                }
                for (auto side : SIDES) {
                    test_dgmm<T>(m, n, side, inc);
                    for (auto diagonal : DIAGONALS)
                        test_trsm<T>(m, n, side, fill, op, diagonal, random_number<T>());
                }
            }
    test_trsm<T>(40, 9, LEFT, LOWER, N, UNIT, 0);
    test_level3_refusals<T>();
}
