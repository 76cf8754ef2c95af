// With no CUDA header, the call needs a real symbol in the library.
#include "runtime.h"

int cudaThreadSynchronize(void);

int bare_synchronize(void)
{
    return cudaThreadSynchronize();
}
