#include "facts/toolchain/packages.h"

#include "base/version.h"

enum { OLDEST_GCC = 7 };

const CudaLibrary cuda_libraries[] = {
    {"cublas", "libcublas-dev", "cublas_v2.h cublas.h cublas_api.h cublasLt.h cublasXt.h",
     "-lcublas -lcublasLt"},
    {"cufft", "libcufft-dev", "cufft.h cufftXt.h cufftw.h", "-lcufft -lcufftw"},
    {"cufile", "libcufile-dev", "cufile.h", "-lcufile"},
    {"cupti", "cuda-cupti-dev", "cupti.h", "-lcupti"},
    {"curand", "libcurand-dev", "curand.h curand_kernel.h", "-lcurand"},
    {"cusolver", "libcusolver-dev", "cusolverDn.h cusolverSp.h cusolverRf.h cusolver_common.h",
     "-lcusolver"},
    {"cusparse", "libcusparse-dev", "cusparse.h cusparse_v2.h", "-lcusparse"},
    {"npp", "libnpp-dev", "npp.h nppi.h npps.h nppcore.h nppdefs.h",
     "-lnppc -lnpps -lnppial -lnppicc -lnppidei -lnppif -lnppig -lnppim -lnppist -lnppisu -lnppitc"},
    {"nvjitlink", "libnvjitlink-dev", "nvJitLink.h", "-lnvJitLink"},
    {"nvjpeg", "libnvjpeg-dev", "nvjpeg.h", "-lnvjpeg"},
    {"nvml", "cuda-nvml-dev", "nvml.h", "-lnvidia-ml"},
    {"nvrtc", "cuda-nvrtc-dev", "nvrtc.h", "-lnvrtc"},
    {"nvtx", "cuda-nvtx-dev", "nvtx3/nvToolsExt.h nvtx3/*", ""},
    {"profiler", "cuda-profiler-api", "cuda_profiler_api.h cudaProfiler.h", ""},
    {NULL},
};

int packages_gcc(const char *pin, int newest)
{
    int release = pin ? version_parse(str_after(pin, "gcc ")).major : newest;
    bool is_exact = pin && str_contains(pin, "."); // conda-forge keeps few minor releases
    return release >= OLDEST_GCC && release <= newest && !is_exact ? release : 0;
}
