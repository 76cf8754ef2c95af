#pragma once

#include "operands.h"

ROUTINE(gemv);
ROUTINE(symv);
ROUTINE(trsv);
ROUTINE_AS(hemv, Ssymv, Dsymv, Chemv, Zhemv);
ROUTINE_AS(hbmv, Ssbmv, Dsbmv, Chbmv, Zhbmv);
ROUTINE_AS(geru, Sger, Dger, Cgeru, Zgeru);
ROUTINE_AS(gerc, Sger, Dger, Cgerc, Zgerc);

enum Scalars { RANDOM, ZERO_BETA, ZERO_ALPHA };

// alpha and beta. What a zero multiplies is poisoned, since it must not be read.
template <class T> struct Weights {
    Matrix<T> alpha{1, 1}, beta{1, 1};

    Weights(Scalars scalars, Matrix<T> &input, Matrix<T> &output)
    {
        if (scalars == RANDOM)
            return;
        (scalars == ZERO_ALPHA ? alpha : beta)() = 0;
        (scalars == ZERO_ALPHA ? input : output).poison();
    }
    void update(Exact &old, Exact sum)
    {
        old = blended(alpha(), sum, beta(), old);
    }
};

template <class Term> Exact sum(int count, Term term)
{
    Exact total = 0;
    for (int i = 0; i < count; i++)
        total += term(i);
    return total;
}

// How far rounding can take a sum of n products. Those on the diagonal of syrk do not cancel.
inline double growth(int n)
{
    return 2 + n / 4.0;
}

template <class T> void test_gemv(int m, int n, int inc, cublasOperation_t op, Scalars scalars)
{
    begin_case("gemv", m, n, inc, op, scalars);
    Matrix<T> a(m, n, 1);
    Vector<T> x(op == N ? n : m, inc), y(op == N ? m : n, -inc);
    Weights<T> w(scalars, a, y);
    CALL(gemv, op, m, n, w.alpha, a, a.ld, x, inc, w.beta, y, -inc);
    for (int i = 0; x.rows && i < y.rows; i++)
        w.update(y(i), sum(x.rows, [&](int j) { return a(op, i, j) * x(j); }));
    CHECK(y.matches(growth(x.rows)));
}

template <class T> void test_ger(int m, int n, int inc)
{
    begin_case("ger", m, n, inc);
    Matrix<T> a(m, n, 2), alpha(1, 1);
    Vector<T> x(m, inc), y(n, -inc);
    CALL(geru, m, n, alpha, x, inc, y, -inc, a, a.ld);
    a.each([&](int i, int j) { a(i, j) += alpha() * x(i) * y(j); });
    CHECK(a.matches());
    CALL(gerc, m, n, alpha, x, inc, y, -inc, a, a.ld);
    a.each([&](int i, int j) { a(i, j) += alpha() * x(i) * conj(y(j)); });
    CHECK(a.matches(2));
}

enum Symmetry { SYMMETRIC, HERMITIAN, BANDED };

template <class T>
void test_symmetric(int n, int k, int inc, cublasFillMode_t fill, Symmetry kind, Scalars scalars)
{
    begin_case("symmetric", n, k, inc, fill, kind, scalars);
    int width = kind == BANDED ? k : n;
    Matrix<T> a(kind == BANDED ? k + 1 : n, n, 1);
    auto stored = [&](int i, int j) -> Exact & {
        return a(kind != BANDED ? i : fill == LOWER ? i - j : k + i - j, j);
    };
    a.poison();
    for (int j = 0; j < n; j++)
        for (int i = std::max(j - width, 0); i < n && i <= j + width; i++)
            if (in_triangle(fill, i, j))
                stored(i, j) = random_number<T>();
    auto entry = [&](int i, int j) {
        Exact value = in_triangle(fill, i, j) ? stored(i, j) : stored(j, i);
        if (kind == SYMMETRIC)
            return value;
        return i == j ? value.real() : in_triangle(fill, i, j) ? value : conj(value);
    };
    Vector<T> x(n, inc), y(n, -inc);
    Weights<T> w(scalars, a, y);
    if (kind == SYMMETRIC)
        CALL(symv, fill, n, w.alpha, a, a.ld, x, inc, w.beta, y, -inc);
    else if (kind == HERMITIAN)
        CALL(hemv, fill, n, w.alpha, a, a.ld, x, inc, w.beta, y, -inc);
    else
        CALL(hbmv, fill, n, k, w.alpha, a, a.ld, x, inc, w.beta, y, -inc);
    for (int i = 0; i < n; i++)
        w.update(y(i),
                 sum(n, [&](int j) { return std::abs(i - j) > width ? 0 : entry(i, j) * x(j); }));
    CHECK(y.matches(growth(n)));
}

// A well-conditioned triangle, with poison wherever it must not be read.
template <class T> struct Triangular : Matrix<T> {
    cublasFillMode_t fill;
    cublasDiagType_t diagonal;

    Triangular(int n, cublasFillMode_t fill, cublasDiagType_t diagonal)
        : Matrix<T>(n, n, 1), fill(fill), diagonal(diagonal)
    {
        this->each([&](int i, int j) {
            Exact &value = (*this)(i, j);
            bool unread = !in_triangle(fill, i, j) || (i == j && diagonal == UNIT);
            value = unread ? POISON : i == j ? value + 2.0 : value / double(n);
        });
    }
    Exact entry(cublasOperation_t op, int i, int j)
    {
        if (i == j && diagonal == UNIT)
            return 1;
        return (op == N ? in_triangle(fill, i, j) : in_triangle(fill, j, i)) ? (*this)(op, i, j)
                                                                             : 0;
    }
};

template <class T>
void test_trsv(int n, int inc, cublasFillMode_t fill, cublasOperation_t op, cublasDiagType_t diag)
{
    begin_case("trsv", n, inc, fill, op, diag);
    Triangular<T> a(n, fill, diag);
    Vector<T> x(n, inc), answer(n, 1);
    x.each(
        [&](int i, int) { x(i) = sum(n, [&](int j) { return a.entry(op, i, j) * answer(j); }); });
    CALL(trsv, fill, op, diag, n, a, a.ld, x, inc);
    x.each([&](int i, int) { x(i) = answer(i); });
    CHECK(x.matches(8));
}

template <class T> void test_level2_refusals()
{
    begin_case("level 2 refusals");
    Matrix<T> a(3, 3), x(3, 1), y(3, 1), one(1.0);
    REFUSED(gemv, N, -1, 3, one, a, 3, x, 1, one, y, 1);
    REFUSED(gemv, N, 3, 3, one, a, 2, x, 1, one, y, 1);
    REFUSED(gemv, N, 3, 3, one, a, 3, x, 0, one, y, 1);
    REFUSED(geru, 3, 3, one, x, 1, y, 0, a, 3);
    REFUSED(symv, CUBLAS_FILL_MODE_FULL, 3, one, a, 3, x, 1, one, y, 1);
    REFUSED(hbmv, LOWER, 3, 3, one, a, 3, x, 1, one, y, 1);
    REFUSED(trsv, LOWER, N, UNIT, 3, a, 2, x, 1);
    CHECK(a.matches(0) && x.matches(0) && y.matches(0));
}

template <class T> void test_level2()
{
    for (auto [m, n, inc] : cases<Shape>(
             {{0, 3, 1}, {3, 0, 1}, {1, 1, 1}, {5, 7, 2}, {40, 33, -1}},
             {{301, 517, 1}, {3, 40001, -2}, {1, 9000, 1}, {20011, 5, 1}, {2100, 90, 1}})) {
        for (auto op : OPERATIONS)
            for (Scalars scalars : {RANDOM, ZERO_BETA, ZERO_ALPHA})
                test_gemv<T>(m, n, inc, op, scalars);
        test_ger<T>(m, n, inc);
    }
    for (auto [n, k, inc] :
         cases<Shape>({{0, 0, 1}, {1, 0, 1}, {6, 9, -2}, {101, 3, 1}}, {{403, 40, 2}}))
        for (auto fill : FILLS) {
            for (Symmetry kind : {SYMMETRIC, HERMITIAN, BANDED})
                for (Scalars scalars : {RANDOM, ZERO_BETA, ZERO_ALPHA})
                    test_symmetric<T>(n, k, inc, fill, kind, scalars);
            for (auto op : OPERATIONS)
                for (auto diagonal : DIAGONALS)
                    test_trsv<T>(n, inc, fill, op, diagonal);
        }
    test_level2_refusals<T>();
}
