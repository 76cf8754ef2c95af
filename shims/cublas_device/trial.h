// Lets device code make the calls that nvcc would leave out, so that the PTX shows whether a kernel
// reaches one. It is never part of a program.
#undef CUBLASWINAPI
#define CUBLASWINAPI __host__ __device__

#if __CUDACC_VER_MAJOR__ >= 12 && (!defined(CUDA_FORCE_CDP1_IF_SUPPORTED) || __CUDA_ARCH__ >= 900)
extern "C" __host__ __device__ cudaError_t nvccw_cudaDeviceSynchronize(void);
#define cudaDeviceSynchronize nvccw_cudaDeviceSynchronize
#endif
