#include "runtime.h"

size_t modern_size()
{
    return sizeof(cudaDeviceProp);
}

cudaDeviceProp modern_copy(cudaDeviceProp properties, int *multiprocessors)
{
    *multiprocessors = properties.multiProcessorCount;
    return properties;
}
