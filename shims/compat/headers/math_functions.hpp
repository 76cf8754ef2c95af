// What is left of this header is in the runtime's.
#include <cuda_runtime.h>
