// What old code expects of Thrust: the algorithms that any one header used to include, and the
// names that have since been removed.
#if defined(__CUDACC__) && !defined(NVCCW_THRUST_H)
#define NVCCW_THRUST_H

#include <thrust/binary_search.h>
#include <thrust/copy.h>
#include <thrust/count.h>
#include <thrust/device_free.h>
#include <thrust/device_malloc.h>
#include <thrust/device_malloc_allocator.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/extrema.h>
#include <thrust/gather.h>
#include <thrust/host_vector.h>
#include <thrust/iterator/constant_iterator.h>
#include <thrust/random.h>
#include <thrust/remove.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>
#include <thrust/transform_reduce.h>
#include <thrust/unique.h>

THRUST_NAMESPACE_BEGIN

namespace random
{
namespace experimental
{
using random::normal_distribution;
}
} // namespace random
namespace experimental = random::experimental;

#if THRUST_VERSION >= 300000
template <class Argument, class Result> struct unary_function {
    typedef Argument argument_type;
    typedef Result result_type;
};

template <class First, class Second, class Result> struct binary_function {
    typedef First first_argument_type;
    typedef Second second_argument_type;
    typedef Result result_type;
};

template <class T> struct identity : unary_function<T, T> {
    __host__ __device__ T operator()(const T &value) const
    {
        return value;
    }
};

template <class Predicate> __host__ __device__ auto not1(const Predicate &predicate)
{
    return thrust::not_fn(predicate);
}

template <class Predicate> __host__ __device__ auto not2(const Predicate &predicate)
{
    return thrust::not_fn(predicate);
}
#endif

THRUST_NAMESPACE_END

#endif
