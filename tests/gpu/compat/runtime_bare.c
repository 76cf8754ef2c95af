// With no CUDA header, only a real symbol will do.
#include "runtime.h"

int cudaThreadSynchronize(void);

int bare_synchronize(void)
{
    return cudaThreadSynchronize();
}
