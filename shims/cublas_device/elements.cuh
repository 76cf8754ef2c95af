// The ops for map() that work element by element.
#pragma once

#include "map.cuh"

namespace nvccw
{

// out = alpha a + beta b. A view without data is left out.
template <class T> struct Combine : ElementwiseOp<T> {
    using Pair = typename ElementwiseOp<T>::Pair;
    View<T> a, b, out;
    T alpha, beta;

    INLINE bool reachable() const
    {
        return is_global(a.data) && is_global(b.data) && is_global(out.data) && out.down;
    }
    INLINE Pair load(int i, int j) const
    {
        return {a.data ? a.at(i, j) : T{}, b.data ? b.at(i, j) : T{}};
    }
    INLINE void store(int i, int j, Pair in) const
    {
        T first = times(alpha, conjugate(in.first, a.conjugated));
        out.at(i, j) = b.data ? times_plus(beta, conjugate(in.second, b.conjugated), first) : first;
    }
};

// a = alpha a, where zero does not read a.
template <class T> INLINE void rescale(T alpha, View<T> a, int rows, int columns = 1)
{
    if (!equals(alpha, 1))
        map(Combine<T>{{}, equals(alpha, 0) ? View<T>{} : a, {}, a, alpha, {}}, rows, columns);
}

// out = alpha x y, or out += alpha x y.
template <class T> struct Product : ElementwiseOp<T> {
    using Pair = typename ElementwiseOp<T>::Pair;
    View<T> x, y, out;
    T alpha;
    bool adds;

    INLINE bool reachable() const
    {
        return is_global(x.data) && is_global(y.data) && is_global(out.data);
    }
    INLINE Pair load(int i, int j) const
    {
        return {times_plus(x.at(i, j), y(i, j), T{}), adds ? out.at(i, j) : T{}};
    }
    INLINE void store(int i, int j, Pair in) const
    {
        out.at(i, j) = plus(times(alpha, in.first), in.second);
    }
};

// (x, y) = (xx x + xy y, yx x + yy y), or with `swaps` (y, x).
template <class T> struct Rotate : ElementwiseOp<T> {
    using Pair = typename ElementwiseOp<T>::Pair;
    View<T> x, y;
    bool swaps;
    T xx, xy, yx, yy;

    INLINE bool reachable() const
    {
        return is_global(x.data) && is_global(y.data) && x.down && y.down;
    }
    INLINE Pair load(int i, int) const
    {
        return {x.at(i), y.at(i)};
    }
    INLINE void store(int i, int, Pair in) const
    {
        x.at(i) = swaps ? in.second : times_plus(xx, in.first, times_plus(xy, in.second, T{}));
        y.at(i) = swaps ? in.first : times_plus(yx, in.first, times_plus(yy, in.second, T{}));
    }
};

template <class T> INLINE Rotate<T> swapping(View<T> x, View<T> y)
{
    return {{}, x, y, true, {}, {}, {}, {}};
}

} // namespace nvccw
