// The toolkit defines this as a string with a deprecation message, which #if cannot evaluate.
#ifdef __CUDACC__
#undef __CUDACC_VER__
#define __CUDACC_VER__                                                                             \
    (__CUDACC_VER_MAJOR__ * 10000 + __CUDACC_VER_MINOR__ * 100 + __CUDACC_VER_BUILD__)
#endif
