#include "facts/toolchain/packages.h"

enum { OLDEST_GCC = 7 };

const CudaLibrary cuda_libraries[] = {
    {"cublas", "libcublas-dev", "cublas", "cublas_v2.h cublas.h cublas_api.h cublasLt.h cublasXt.h",
     "-lcublas -lcublasLt"},
    {"cufft", "libcufft-dev", "cufft", "cufft.h cufftXt.h cufftw.h", "-lcufft -lcufftw"},
    {"cufile", "libcufile-dev", "cufile", "cufile.h", "-lcufile"},
    {"cupti", "cuda-cupti-dev", "cuda-cupti", "cupti.h", "-lcupti"},
    {"curand", "libcurand-dev", "curand", "curand.h curand_kernel.h", "-lcurand"},
    {"cusolver", "libcusolver-dev", "cusolver",
     "cusolverDn.h cusolverSp.h cusolverRf.h cusolver_common.h", "-lcusolver"},
    {"cusparse", "libcusparse-dev", "cusparse", "cusparse.h cusparse_v2.h", "-lcusparse"},
    {"driver", "cuda-driver-dev", NULL, "", "-lcuda"},
    {"npp", "libnpp-dev", "npp", "npp.h nppi.h npps.h nppcore.h nppdefs.h",
     "-lnppc -lnpps -lnppial -lnppicc -lnppidei -lnppif -lnppig -lnppim -lnppist -lnppisu -lnppitc"},
    {"nvjitlink", "libnvjitlink-dev", "nvjitlink", "nvJitLink.h", "-lnvJitLink"},
    {"nvjpeg", "libnvjpeg-dev", "nvjpeg", "nvjpeg.h", "-lnvjpeg"},
    {"nvml", "cuda-nvml-dev", "nvml-dev", "nvml.h", "-lnvidia-ml"},
    {"nvrtc", "cuda-nvrtc-dev", "cuda-nvrtc", "nvrtc.h", "-lnvrtc"},
    {"nvtx", "cuda-nvtx-dev", "nvtx", "nvtx3/nvToolsExt.h nvtx3/*", ""},
    {"profiler", "cuda-profiler-api", "cuda-profiler-api", "cuda_profiler_api.h cudaProfiler.h",
     ""},
    {NULL},
};

int packages_gcc(const char *pin, int newest)
{
    int release = pin ? version_parse(str_after(pin, "gcc ")).major : newest;
    bool is_exact = pin && str_contains(pin, "."); // conda-forge keeps few minor releases
    return release >= OLDEST_GCC && release <= newest && !is_exact ? release : 0;
}

const char *packages_for_library(Arena *arena, const Toolkit *toolkit, const CudaLibrary *library)
{
    Version release = toolkit->version;
    if (toolkit->packaging == PACKAGING_CONDA)
        return str_format(arena, "the conda package %s", library->package);
    if (toolkit->packaging == PACKAGING_DEBIAN)
        return "Debian's package nvidia-cuda-dev";
    if (toolkit->packaging == PACKAGING_PIP)
        return library->wheel ? str_format(arena, "pip's package nvidia-%s", library->wheel)
                              : "NVIDIA's driver";
    return str_format(arena, "NVIDIA's package %s-%d-%d",
                      str_replace(arena, library->package, "nvtx-dev", "nvtx"), release.major,
                      release.minor);
}
