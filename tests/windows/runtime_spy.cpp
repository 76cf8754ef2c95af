// Stands in for cudart, which does nothing without a driver. It prints each kernel that is
// launched, with the number of the module that registered it.
#include <cstdio>

struct Kernel {
    const void *stub;
    const char *name;
    long long module;
};

static Kernel kernels[4096];
static int kernel_count;
static long long module_count;

extern "C" {
long long __cudaRegisterFatBinary(const int *wrapper)
{
    enum { MAGIC = 0x466243b1 };
    return *wrapper == MAGIC ? ++module_count : 0;
}

void __cudaRegisterFunction(long long module, const void *stub, char *, const char *name)
{
    kernels[kernel_count++] = {stub, name, module};
}

int __cudaGetKernel(const Kernel **found, const void *stub)
{
    for (int i = 0; i < kernel_count; i++)
        if (kernels[i].stub == stub)
            *found = &kernels[i];
    return 0;
}

int __cudaLaunchKernel(const Kernel *kernel)
{
    std::printf("%s in %lld of %lld\n", kernel->name, kernel->module, module_count);
    return 0;
}

#define IGNORED(name)                                                                              \
    int name()                                                                                     \
    {                                                                                              \
        return 0;                                                                                  \
    }
IGNORED(__cudaInitModule)
IGNORED(__cudaPopCallConfiguration)
IGNORED(__cudaPushCallConfiguration)
IGNORED(__cudaRegisterFatBinaryEnd)
IGNORED(__cudaRegisterVar)
IGNORED(__cudaUnregisterFatBinary)
}
