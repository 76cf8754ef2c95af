// Constructing plane rotations, as the reference BLAS defines them.
#pragma once

#include "base.cuh"

namespace nvccw
{

// The rotation (c, s) that takes (a, b) to (r, 0). Stores r in a, and for real numbers the code
// that c and s can be recovered from in b.
template <class T> INLINE void givens(T &a, T &b, Real<T> &c, T &s)
{
    using R = Real<T>;
    R size_a = hypot(real(a), imag(a)), size_b = hypot(real(b), imag(b));
    R length = hypot(size_a, size_b);
    if (size_b == 0) {
        c = 1;
        s = {};
    } else if constexpr (COMPLEX<T>) {
        T phase = size_a == 0 ? number<T>(1) : number<T>(a.x / size_a, a.y / size_a);
        c = size_a / length;
        s = times(phase, number<T>(b.x / length, -b.y / length));
        a = times(number<T>(length), phase);
    } else {
        R r = copysign(length, size_a > size_b ? a : b);
        c = a / r;
        s = b / r;
        a = r;
        b = size_a > size_b ? s : c != 0 ? 1 / c : 1;
    }
}

// A modified rotation. Its flag says which entries are stored: the others are 1, -1 or 0.
template <class R> struct Modified {
    static constexpr int ALL = -1, OFF_DIAGONAL = 0, DIAGONAL = 1, NONE = -2;
    R flag, h11, h21, h12, h22;

    static INLINE Modified read(const R *p)
    {
        if (p[0] < 0)
            return {ALL, p[1], p[2], p[3], p[4]};
        return p[0] == 0 ? Modified{p[0], 1, p[2], p[3], 1} : Modified{p[0], p[1], -1, 1, p[4]};
    }
    INLINE void write(R *p) const
    {
        p[0] = flag;
        if (flag == ALL || flag == DIAGONAL)
            p[1] = h11, p[4] = h22;
        if (flag == ALL || flag == OFF_DIAGONAL)
            p[2] = h21, p[3] = h12;
    }
    // Brings a weight back into range, and returns the factor that its row needs in return.
    INLINE R rescale(R &weight)
    {
        constexpr R GAMMA = 4096, LIMIT = GAMMA * GAMMA;
        R factor = 1;
        while (weight != 0 && isfinite(weight) &&
               (fabs(weight) <= 1 / LIMIT || fabs(weight) >= LIMIT)) {
            R step = fabs(weight) < 1 ? 1 / GAMMA : GAMMA;
            weight /= step * step;
            factor *= step;
            flag = ALL;
        }
        return factor;
    }
};

// The modified rotation that zeroes the second part of (sqrt(d1) x1, sqrt(d2) y1).
template <class R> INLINE Modified<R> modified_givens(R &d1, R &d2, R &x1, R y1)
{
    using H = Modified<R>;
    R p1 = d1 * x1, p2 = d2 * y1, q1 = p1 * x1, q2 = p2 * y1;
    if (d1 >= 0 && p2 == 0)
        return {H::NONE, 1, 0, 0, 1};
    bool keeps_order = fabs(q1) > fabs(q2);
    H h = keeps_order ? H{H::OFF_DIAGONAL, 1, -y1 / x1, p2 / p1, 1}
                      : H{H::DIAGONAL, p1 / p2, -1, 1, x1 / y1};
    R u = h.h11 * h.h22 - h.h12 * h.h21;
    if (d1 < 0 || (keeps_order ? u <= 0 : q2 < 0)) {
        d1 = d2 = x1 = 0;
        return {H::ALL, 0, 0, 0, 0};
    }
    R first = keeps_order ? d1 : d2, second = keeps_order ? d2 : d1;
    d1 = first / u;
    d2 = second / u;
    R top = h.rescale(d1), bottom = h.rescale(d2);
    x1 = (keeps_order ? x1 : y1) * u * top;
    return {h.flag, h.h11 * top, h.h21 * bottom, h.h12 * top, h.h22 * bottom};
}

} // namespace nvccw
