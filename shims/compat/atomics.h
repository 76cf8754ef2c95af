// Lets a project keep its own atomicAdd for a type that the toolkit now supports. The project's
// function is renamed, and a template with the new name passes all other calls to the toolkit.
#if defined(__CUDACC__) && !defined(atomicAdd)

// The value's type is not deduced, or this would be the better match for atomicAdd(&a_double, 1).
template <class Address>
static __device__ __forceinline__ auto nvccw_atomicAdd(Address address,
                                                       decltype(atomicAdd(address, *address)) value)
    -> decltype(value)
{
    return atomicAdd(address, value);
}

#define atomicAdd nvccw_atomicAdd

#endif
