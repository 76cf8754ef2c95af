#pragma once

#include "operands.h"

#include <tuple>

ROUTINE(axpy);
ROUTINE(copy);
ROUTINE(swap);
ROUTINE(scal);
ROUTINE(rot);
ROUTINE(rotg);
ROUTINE_AS(real_scal, Sscal, Dscal, Csscal, Zdscal);
ROUTINE_AS(real_rot, Srot, Drot, Csrot, Zdrot);
ROUTINE_AS(rotm, Srotm, Drotm, Srotm, Drotm);
ROUTINE_AS(rotmg, Srotmg, Drotmg, Srotmg, Drotmg);
ROUTINE_AS(dotu, Sdot, Ddot, Cdotu, Zdotu);
ROUTINE_AS(dotc, Sdot, Ddot, Cdotc, Zdotc);
ROUTINE_AS(asum, Sasum, Dasum, Scasum, Dzasum);
ROUTINE_AS(nrm2, Snrm2, Dnrm2, Scnrm2, Dznrm2);
ROUTINE_AS(amax, Isamax, Idamax, Icamax, Izamax);
ROUTINE_AS(amin, Isamin, Idamin, Icamin, Izamin);

template <class T> void test_updates(int n, int incx, int incy)
{
    begin_case("updates", n, incx, incy);
    Vector<T> x(n, incx), y(n, incy);
    Matrix<T> alpha(1, 1);
    Matrix<RealOf<T>> beta(1, 1);

    CALL(axpy, n, alpha, x, incx, y, incy);
    y.each([&](int i, int) { y(i) += alpha() * x(i); });
    CHECK(y.matches());

    CALL(scal, n, alpha, x, incx);
    CALL(real_scal, n, beta, x, incx);
    x.each([&](int i, int) { x(i) *= incx > 0 ? alpha() * beta() : 1; });
    CHECK(x.matches());

    x.fetch();
    y.fetch();
    CALL(swap, n, x, incx, y, incy);
    x.each([&](int i, int) { std::swap(x(i), y(i)); });
    CHECK(x.matches(0) && y.matches(0));

    CALL(copy, n, x, incx, y, incy);
    y.each([&](int i, int) { y(i) = x(i); });
    CHECK(x.matches(0) && y.matches(0));
}

template <class T> void test_rotations(int n, int incx, int incy)
{
    begin_case("rotations", n, incx, incy);
    Vector<T> x(n, incx), y(n, incy);
    auto rotates = [&](Exact xx, Exact xy, Exact yx, Exact yy) {
        x.each([&](int i, int) {
            std::tie(x(i), y(i)) = std::pair(xx * x(i) + xy * y(i), yx * x(i) + yy * y(i));
        });
        return x.matches(8) && y.matches(8);
    };
    Matrix<RealOf<T>> c(1, 1), real_s(1, 1);
    Matrix<T> s(1, 1);
    CALL(rot, n, x, incx, y, incy, c, s);
    CHECK(rotates(c(), s(), -conj(s()), c()));
    CALL(real_rot, n, x, incx, y, incy, c, real_s);
    CHECK(rotates(c(), real_s(), -real_s(), c()));
    if constexpr (!is_complex<T>)
        for (int flag : {-2, -1, 0, 1}) {
            Matrix<T> p(5, 1);
            p(0) = flag;
            CALL(rotm, n, x, incx, y, incy, p);
            CHECK(flag == -2   ? rotates(1, 0, 0, 1)
                  : flag == -1 ? rotates(p(1), p(3), p(2), p(4))
                  : flag == 0  ? rotates(1, p(3), p(2), 1)
                               : rotates(p(1), 1, -1, p(4)));
        }
}

template <class T> void test_sums(int n, int incx, int incy)
{
    begin_case("sums", n, incx, incy);
    Vector<T> x(n, incx), y(n, incy);
    if (n > 4) { // ties go to the first
        x(n / 3) = x(n - 1) = -3;
        x(n / 2) = x(n - 2) = 0;
    }
    Matrix<T> plain(POISON), conjugated(POISON);
    Matrix<RealOf<T>> total(POISON), length(POISON);
    Memory<int> largest({-1}), smallest({-1});
    CALL(dotu, n, x, incx, y, incy, plain);
    CALL(dotc, n, x, incx, y, incy, conjugated);
    CALL(asum, n, x, incx, total);
    CALL(nrm2, n, x, incx, length);
    CALL(amax, n, x, incx, largest);
    CALL(amin, n, x, incx, smallest);

    plain() = conjugated() = total() = length() = 0;
    auto size = [&](int i) { return std::abs(x(i).real()) + std::abs(x(i).imag()); };
    int most = 0, least = 0;
    for (int i = 0; i < n; i++) {
        plain() += x(i) * y(i);
        conjugated() += conj(x(i)) * y(i);
        if (incx > 0) {
            total() += size(i);
            length() += norm(x(i));
            most = !most || size(i) > size(most - 1) ? i + 1 : most;
            least = !least || size(i) < size(least - 1) ? i + 1 : least;
        }
    }
    length() = sqrt(length());
    // In double precision most of the error is the reference's own.
    double error_growth = is_single<T> ? 1 : std::sqrt(n), scale = 4 * std::sqrt(n) * error_growth;
    CHECK(plain.matches(scale) && conjugated.matches(scale));
    CHECK(total.matches(n * error_growth));
    CHECK(length.matches(scale));
    CHECK(largest.read()[0] == most && smallest.read()[0] == least);
}

template <class T> void test_norm_stays_in_range()
{
    for (int n : {2, 5000})
        for (int sign : {-1, 1}) {
            begin_case("nrm2 range", n, sign);
            double unit = std::ldexp(1, sign * (is_single<T> ? 100 : 900));
            Vector<T> x(n, 1);
            x.each([&](int i, int) { x(i) = i % 2 ? 3 * unit : 4 * unit; });
            Matrix<RealOf<T>> length(POISON);
            CALL(nrm2, n, x, 1, length);
            length() = 5 * unit * std::sqrt(n / 2);
            CHECK(length.matches(length().real()));
        }
}

template <class T> void test_rotg(Exact first, Exact second)
{
    begin_case("rotg", first.real(), second.real());
    Matrix<T> a(first), b(second), s(POISON);
    Matrix<RealOf<T>> c(POISON);
    CALL(rotg, a, b, c, s);
    double length = std::hypot(abs(a()), abs(b()));
    bool uses_a = is_complex<T> || abs(a()) > abs(b());
    Exact pivot = uses_a ? a() : b();
    Exact r = pivot == 0.0 ? length : pivot / abs(pivot) * length;
    c() = length == 0 ? 1 : a() / r;
    s() = length == 0 ? 0 : conj(b() / r);
    a() = r;
    CHECK(c.matches() && s.matches() && a.matches(length));
    if (!is_complex<T>) {
        b() = uses_a || length == 0 ? s() : c() == 0.0 ? 1 : 1.0 / c();
        CHECK(b.matches(abs(b())));
    }
}

// The rotation must zero y, give the new x, and keep the weighted length of any other vector.
template <class T> void test_rotmg(double weight_x, double weight_y, double x0, double y0)
{
    begin_case("rotmg", weight_x, weight_y, x0, y0);
    Matrix<T> d1(weight_x), d2(weight_y), x1(x0), y1(y0), p(5, 1), x(2, 1), y(2, 1);
    x(0) = x0;
    y(0) = y0;
    auto weighted = [&] { return (d1() * norm(x(1)) + d2() * norm(y(1))).real(); };
    double before = weighted();
    CALL(rotmg, d1, d2, x1, y1, p);
    CALL(rotm, 2, x, 1, y, 1, p);
    for (Matrix<T> *result : {&d1, &d2, &x1, &x, &y})
        result->fetch();
    double tolerance = Matrix<T>::tolerance(4);
    CHECK(abs(y(0)) * sqrt(abs(d2())) <= tolerance * abs(x1()) * sqrt(abs(d1())));
    CHECK(abs(x(0) - x1()) <= tolerance * abs(x1()));
    CHECK(std::abs(weighted() - before) <= tolerance * before);
    CHECK(abs(d1()) > 0x1p-24 && abs(d1()) < 0x1p24);
}

template <class T> void test_level1()
{
    for (auto [n, incx, incy] :
         cases<Shape>({{0, 1, 1}, {1, 1, 1}, {7, 2, -3}, {33, -1, 1}, {2500, 1, 1}},
                      {{300, 1, 1}, {4099, -2, -1}, {70001, 3, 2}, {600011, 1, 1}})) {
        test_updates<T>(n, incx, incy);
        test_rotations<T>(n, incx, incy);
        test_sums<T>(n, incx, incy);
    }
    test_norm_stays_in_range<T>();
    for (Exact a : {Exact(0), Exact(3, 1), Exact(-0.5, 2)})
        for (Exact b : {Exact(0), Exact(-2, 0.5)})
            test_rotg<T>(a, b);
    if constexpr (!is_complex<T>) {
        test_rotmg<T>(2, 3, 4, 1);
        test_rotmg<T>(2, 3, -1, 4);
        test_rotmg<T>(2, 3, 1, 0);
        test_rotmg<T>(1e9, 2, 1, 3);
        test_rotmg<T>(1e-9, 2e-9, 1, 3);
    }
}
