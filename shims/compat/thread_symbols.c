// cudaThread* as real symbols, for code that calls them without a CUDA header. They are weak, so
// a project's own definitions take precedence.
#include <stddef.h>

#ifdef _MSC_VER // cl.exe has no weak functions
#define WEAK
#else
#define WEAK __attribute__((weak))
#endif

#define ALIAS(name, parameters, arguments)                                                         \
    int cudaDevice##name parameters;                                                               \
    WEAK int cudaThread##name parameters                                                           \
    {                                                                                              \
        return cudaDevice##name arguments;                                                         \
    }

ALIAS(Synchronize, (void), ())
ALIAS(SetLimit, (int limit, size_t value), (limit, value))
ALIAS(GetLimit, (size_t * value, int limit), (value, limit))
ALIAS(SetCacheConfig, (int config), (config))
ALIAS(GetCacheConfig, (int *config), (config))
#define cudaDeviceExit cudaDeviceReset
ALIAS(Exit, (void), ())
