"""Kernels that call cuBLAS, built in each way and started. runtime_spy.cpp shows the launches."""

import os

import pytest
import real
from wine import HERE

pytestmark = pytest.mark.slow

# As CMake spells them, since any other flags are another library to build.
FLAGS = "--generate-code=arch=compute_90,code=[compute_90,sm_90]", "-Xcompiler=-MD"
STRICT = "-Werror", "all-warnings"
KERNEL = """
#include <cublas_v2.h>
__device__ void elsewhere();
extern "C" __global__ void {0}_kernel(cublasHandle_t h) {{ cublasSscal(h, 0, 0, 0, 1); {1} }}
void {0}() {{ {0}_kernel<<<1, 1>>>(0); }}
"""
MAIN = "void a(), b();\nint main() { a(); b(); }\n"
APART = "a_kernel in 1 of 2\nb_kernel in 2 of 2\n"
TOGETHER = "a_kernel in 1 of 1\nb_kernel in 1 of 1\n"


@pytest.fixture
def windows(windows, tmp_path_factory):
    """A prompt of a toolset that CUDA rejects, so the library's build must get the other one."""
    real.install(windows, 2022, cublas=True)
    windows.tools = real.prompt(real.install(windows, 2026, cublas=True)).bin()
    cache = tmp_path_factory.getbasetemp().parent / "windows-cublas"
    cache.mkdir(exist_ok=True)
    windows.prefix.map_drive("l", cache)
    windows.env["NVCCW_CACHE_DIR"] = r"L:\cache"
    for name in "a", "b":
        windows.write(f"{name}.cu", KERNEL.format(name, ""))
    windows.write("main.cpp", MAIN + (HERE / "runtime_spy.cpp").read_text())
    return windows


def nvccw(windows, *args):
    return windows.nvccw(*FLAGS, *STRICT, *args).succeeds()


def launches_after_link_exe(windows, *inputs):
    windows.run(rf"{windows.tools}\link.exe", "/WX", "/OUT:app.exe", *inputs).succeeds()
    return windows.run(r"D:\src\app.exe").succeeds().out


def launches_after_nvccw(windows, *inputs):
    # With -cudart none, nvcc.exe would skip the device link. The linker finds this file first.
    windows.write("cudart.lib", "!<arch>\n")
    nvccw(windows, *inputs, "-cudart", "shared", "-o", "app.exe")
    return windows.run(r"D:\src\app.exe").succeeds().out


def test_plain_objects_link_with_link_exe_and_with_nvccw(windows):
    before = set(os.listdir(windows.host(".")))
    assert "warning" not in nvccw(windows, "-c", "a.cu", "b.cu", "main.cpp").said
    objects = "a.obj", "b.obj", "main.obj"
    assert set(os.listdir(windows.host("."))) - before == set(objects)
    assert launches_after_link_exe(windows, *objects) == APART
    assert launches_after_nvccw(windows, *objects) == TOGETHER


def test_a_static_library_links_with_link_exe(windows):
    """With debug information, whose records must survive the merge."""
    said = nvccw(windows, "-g", "-G", "-lib", "a.cu", "b.cu", "-o", "parts.lib").said
    assert "warning" not in said
    nvccw(windows, "-c", "main.cpp")
    launches = launches_after_link_exe(windows, "/DEBUG", "main.obj", "parts.lib")
    assert launches.count("of 2") == 2 and " 0 of" not in launches


def test_relocatable_objects_and_a_call_between_files(windows):
    """a.cu cannot be device-linked alone, so -c leaves that to the link."""
    windows.write("a.cu", KERNEL.format("a", "elsewhere();"))
    windows.write("b.cu", KERNEL.format("b", "") + "__device__ void elsewhere() {}")
    result = nvccw(windows, "-c", "a.cu")
    assert "now needs a device link" in result.said and "error" not in result.out + result.err
    nvccw(windows, "-dc", "b.cu", "main.cpp")
    objects = "a.obj", "b.obj", "main.obj"
    assert launches_after_nvccw(windows, *objects) == TOGETHER

    nvccw(windows, "-dlink", "a.obj", "b.obj", "-o", "link.obj")  # as MSBuild's, without -ccbin
    assert launches_after_link_exe(windows, *objects, "link.obj") == TOGETHER


def test_a_call_that_nvcc_would_leave_out_is_kept(windows):
    """The scan cannot follow this #include, so only the trial's PTX shows that a kernel calls f."""
    windows.write("f.h", "__host__ __device__ void f() { cudaDeviceSynchronize(); }\n")
    windows.write("a.cu", '#define F "f.h"\n#include F\n__global__ void kernel() { f(); }\n')
    said = windows.nvccw("-rdc=true", "-ptx", "a.cu").succeeds().said
    assert "f.h:1 calls cudaDeviceSynchronize" in said
    assert "nvccw_wait_for_children" in windows.host("a.ptx").read_text()


def test_cmake_and_ninja(windows):
    """As samples/CMakeLists.txt: no separable compilation, and link.exe with the real runtime."""
    windows.write("main.cpp", MAIN)
    windows.write(
        "CMakeLists.txt",
        """cmake_minimum_required(VERSION 3.18)
        project(app CXX CUDA)
        add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:-Werror=all-warnings>")
        add_library(parts STATIC a.cu)
        add_executable(app main.cpp b.cu)
        target_link_libraries(app parts)""",
    )
    options = "-DCMAKE_BUILD_TYPE=Release", "-DCMAKE_CUDA_ARCHITECTURES=90"
    assert "nvccw: warning" not in real.cmake(windows, *options).succeeds().out
    windows.run(r"D:\src\build\app.exe").succeeds()
