// The operators and iterators that CUB 3 removed, as the types that took their place.
#if defined(__CUDACC__) && !defined(NVCCW_CUB_H)
#define NVCCW_CUB_H

#include <cub/config.cuh>
#include <thrust/functional.h>
#include <thrust/iterator/constant_iterator.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#if CUB_VERSION >= 300000
CUB_NAMESPACE_BEGIN

using Sum = ::cuda::std::plus<>;
using Max = ::cuda::maximum<>;
using Equality = ::cuda::std::equal_to<>;
using Inequality = ::cuda::std::not_equal_to<>;

// Not cuda::minimum, which returns its second argument for a tie or a NaN.
struct Min {
    template <class A, class B>
    __host__ __device__ ::cuda::std::common_type_t<A, B> operator()(const A &a, const B &b) const
    {
        return b < a ? b : a;
    }
};

template <class T, class Offset = ptrdiff_t>
using ConstantInputIterator = THRUST_NS_QUALIFIER::constant_iterator<T>;
template <class T, class Offset = ptrdiff_t>
using CountingInputIterator = THRUST_NS_QUALIFIER::counting_iterator<T>;
template <class T, class Convert, class Input, class Offset = ptrdiff_t>
using TransformInputIterator = THRUST_NS_QUALIFIER::transform_iterator<Convert, Input, T, T>;

CUB_NAMESPACE_END
#endif

#endif
