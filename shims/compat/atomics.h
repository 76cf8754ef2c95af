// Lets a project keep its own atomicAdd for a type that the toolkit now supports. The project's
// function is renamed, and a template with the new name passes all other calls to the toolkit.
#if defined(__CUDACC__) && !defined(atomicAdd)

template <class Address, class Value>
static __device__ __forceinline__ auto nvccw_atomicAdd(Address address, Value value)
    -> decltype(atomicAdd(address, value))
{
    return atomicAdd(address, value);
}

#define atomicAdd nvccw_atomicAdd

#endif
