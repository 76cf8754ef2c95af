// Lets a project keep an atomicAdd that the toolkit has since gained. The project's gets a new
// name, under which a template passes all other calls on to the toolkit's.
#if defined(__CUDACC__) && !defined(atomicAdd)

template <class Address, class Value>
static __device__ __forceinline__ auto nvccw_atomicAdd(Address address, Value value)
    -> decltype(atomicAdd(address, value))
{
    return atomicAdd(address, value);
}

#define atomicAdd nvccw_atomicAdd

#endif
