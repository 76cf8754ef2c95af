#include <channel_descriptor.h> // defines cudaDeviceProp before any header of nvccw's is named
#include <cuda_runtime.h>

#include "runtime.h"

int host_memory_clock()
{
    cudaDeviceProp properties;
    if (cudaGetDeviceProperties(&properties, 0) || cudaThreadSynchronize())
        return -1;
    return properties.memoryClockRate;
}

int host_reads_clock(const cudaDeviceProp &properties)
{
    int clockRate = properties.clockRate;
    return clockRate;
}
