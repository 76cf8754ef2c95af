// What the files of the runtime test pass between them.
#pragma once

// runtime_modern.cu, which builds as it is. C++ names show that the type is the same one.
#ifdef __cplusplus
size_t modern_size();
cudaDeviceProp modern_copy(cudaDeviceProp properties, int *multiprocessors);
// runtime_host.cpp
int host_memory_clock();
int host_reads_clock(const cudaDeviceProp &properties);

extern "C" {
#endif
// runtime_c.c
int c_clock(void);
int c_context_flags(unsigned flags);
// runtime_bare.c
int bare_synchronize(void);
#ifdef __cplusplus
}
#endif
