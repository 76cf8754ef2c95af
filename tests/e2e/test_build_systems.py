"""Real build systems. Each project fails with bare nvcc, and builds unedited with nvccw."""

import shutil
import sys

import lab
import pytest
from project import NVCCW, slow

SOURCES = {
    "twice.cu": "__device__ int twice(int x) { return 2 * x; }\n",
    "k.cu": "__device__ int twice(int);\n__global__ void kernel(int *p) { *p = twice(*p); }\n",
    "lone.cu": "__global__ void kernel(int *p) { *p = 1; }\n",
    "main.cpp": """#include <cstdio>
#include <cuda_runtime.h>
int main() { puts(cudaGetErrorName(cudaSuccess)); }
""",
}

LANGUAGE = """cmake_minimum_required(VERSION 3.18)
set(CMAKE_CUDA_ARCHITECTURES 52)
project(app CXX CUDA)
find_package(CUDAToolkit REQUIRED)
add_executable(app main.cpp k.cu twice.cu)
set_target_properties(app PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
target_link_libraries(app CUDA::cudart)
"""

FIND_TOOLKIT = """cmake_minimum_required(VERSION 3.18)
project(app CXX)
find_package(CUDAToolkit REQUIRED)
add_custom_command(OUTPUT lone.o VERBATIM
  COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} -arch=sm_35 -c ${CMAKE_SOURCE_DIR}/lone.cu)
add_executable(app main.cpp lone.o)
target_link_libraries(app CUDA::cudart)
"""

FIND_CUDA = """cmake_minimum_required(VERSION 3.10)
project(app)
find_package(CUDA REQUIRED)
set(CUDA_NVCC_FLAGS -gencode arch=compute_30,code=sm_30)
cuda_add_executable(app main.cpp lone.cu)
"""

MAKEFILE = """app: main.cpp lone.cu
\t"$(CUDA_PATH)/bin/nvcc" -arch=sm_20 -c lone.cu
\tg++ -I"$(CUDA_PATH)/include" main.cpp lone.o -o app \\
\t    -L"$(CUDA_PATH)/lib64" -Wl,-rpath,"$(CUDA_PATH)/lib64" -lcudart
"""

MESON = """project('app', 'cpp', 'cuda')
executable('app', 'main.cpp', 'lone.cu', cuda_args: ['-arch=sm_52'],
           dependencies: dependency('cuda', version: '>=12'))
"""


@pytest.fixture
def project(project):
    lab.packages("g++", "make", "ninja-build")
    for name, text in SOURCES.items():
        project.write(name, text)
    return use_on_path(project, lab.full_toolkit())


def use_on_path(project, nvcc):
    """As a user has it: no variable of nvccw's is set."""
    project.nvcc = nvcc
    project.put_on_path(nvcc.parent)
    return project


def use_cmake(project, release, text):
    project.write("CMakeLists.txt", text)
    return lab.conda(f"cmake-{release}", f"cmake={release}") / "bin/cmake"


def set_up(project, name="a root"):
    project.nvccw("setup", project.base / name).succeeds()
    return project.base / name


def activated(project, *command, **root):
    script = set_up(project, **root) / "activate.sh"
    return project.run("sh", "-c", '. "$0" && "$@"', script, *command)


def cmake_build(cmake, *options):
    """One command, since a project may fail in either step."""
    return "sh", "-c", 'rm -rf build && "$0" -B build "$@" && "$0" --build build', cmake, *options


def assert_fails_for(result, words):
    assert words in result.fails().out + result.err, result.out + result.err


def assert_runs(project, build, program="build/app"):
    build.succeeds()
    assert project.run(project.path / program).succeeds().out == "cudaSuccess\n"


@pytest.mark.parametrize(
    ("release", "generator"),
    [
        ("3.25", "Unix Makefiles"),
        ("4", "Ninja"),
        slow("3.25", "Ninja"),
        slow("4", "Unix Makefiles"),
    ],
)
def test_cmake_with_nvccw_as_its_compiler(project, release, generator):
    cmake = use_cmake(project, release, LANGUAGE)
    assert_fails_for(project.run(*cmake_build(cmake, "-G", generator)), "compute_52")
    project.put_on_path(NVCCW.parent)
    command = cmake_build(cmake, "-G", generator, "-DCMAKE_CUDA_COMPILER=nvccw")
    assert_runs(project, project.run(*command))


@pytest.mark.slow
def test_cmake_records_the_host_compiler_that_nvccw_chose(project):
    text = "cmake_minimum_required(VERSION 3.18)\nproject(app CUDA)\nadd_executable(app main.cu)\n"
    cmake = use_cmake(project, "4", text)
    project.write("main.cu", SOURCES["main.cpp"])
    use_on_path(project, lab.toolkit("12.4"))
    project.put_on_path(lab.gcc(13))
    project.put_on_path(lab.gcc(14))
    assert_fails_for(project.run(*cmake_build(cmake)), "unsupported GNU version")
    assert_runs(project, activated(project, *cmake_build(cmake)))


@pytest.mark.parametrize("release", ["3.25", slow("4")])
@pytest.mark.parametrize("way", ["activated", slow("toolchain")])
@pytest.mark.parametrize("text", [FIND_TOOLKIT, FIND_CUDA], ids=["FindCUDAToolkit", "FindCUDA"])
def test_cmakes_find_modules(project, text, way, release):
    cmake = use_cmake(project, release, text)
    assert_fails_for(project.run(*cmake_build(cmake)), "nvcc fatal")
    if way == "activated":
        assert_runs(project, activated(project, *cmake_build(cmake)))
    else:
        toolchain = set_up(project) / "cmake/nvccw.cmake"
        assert_runs(project, project.run(*cmake_build(cmake, "--toolchain", toolchain)))


@pytest.mark.parametrize(
    ("release", "ending"),
    [slow("4", ""), slow("3.25", "include_directories(${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})")],
)
def test_the_toolchain_file_serves_old_code_in_both_languages(project, release, ending):
    text = (
        LANGUAGE.replace("target_link_libraries(app CUDA::cudart)", ending) if ending else LANGUAGE
    )
    cmake = use_cmake(project, release, text)
    project.write("main.cpp", SOURCES["main.cpp"].replace("puts", "cudaThreadExit(); puts"))
    toolchain = set_up(project) / "cmake/nvccw.cmake"
    assert_runs(project, project.run(*cmake_build(cmake, "--toolchain", toolchain)))


def test_the_toolchain_file_hands_visual_studio_the_msbuild_import(project):
    """CMake has that generator only on Windows, so the file is run as a script."""
    cmake = use_cmake(project, "4", "")
    shims = shutil.copytree(lab.ROOT / "shims/cmake", project.base / "100%/cmake")
    include = f'include("{shims}/nvccw.cmake")\n'
    project.write("vs.cmake", include * 2 + 'message("${CMAKE_VS_GLOBALS}${CMAKE_CUDA_COMPILER}")')
    project.put_on_path(NVCCW.parent)
    options = "-DCMAKE_GENERATOR=Visual Studio 17 2022", "-DCMAKE_VS_GLOBALS=Own=1"
    result = project.run(cmake, *options, "-P", "vs.cmake").succeeds()
    assert result.err.strip().replace("\\", "/").split(";") == [
        "Own=1",
        f"ForceImportAfterCppTargets={project.base}/100%25/msbuild/nvccw.targets",
        f"NvccwPath={NVCCW}",
    ]

    own = "ForceImportAfterCppTargets=own.targets"
    result = project.run(cmake, options[0], f"-DCMAKE_VS_GLOBALS={own}", "-P", "vs.cmake")
    assert "Warning" in result.succeeds().err
    assert result.err.splitlines()[-1].split(";")[:-1] == [own]


def test_find_toolkit_in_an_active_root_gives_gcc_the_removed_api(project):
    project.write(
        "main.cpp", SOURCES["main.cpp"] + "int f(cudaDeviceProp p) { return p.clockRate; }"
    )
    cmake = use_cmake(project, "3.25", FIND_TOOLKIT)
    assert_runs(project, activated(project, *cmake_build(cmake)))


def test_meson(project):
    lab.packages("meson")
    project.env["LD_LIBRARY_PATH"] = project.nvcc.parents[1] / "lib"  # as conda leaves it to us
    project.write("meson.build", MESON)
    command = "sh", "-c", "rm -rf build && meson setup build && ninja -C build"
    assert_fails_for(project.run(*command, env={"CUDA_PATH": project.nvcc.parents[1]}), "sm_52")
    assert_runs(project, activated(project, *command))
    log = (project.path / "build/meson-logs/meson-log.txt").read_text()
    assert "will be ignored" not in log, "Meson passed over the root"


@pytest.mark.parametrize(
    "first_line",
    ["CUDA_PATH ?= {top}", 'CUDA_PATH := $(shell dirname "$$(dirname "$$(which nvcc)")")'],
    ids=["CUDA_PATH", "which"],
)
def test_a_makefile(project, first_line):
    project.write("Makefile", first_line.format(top=project.nvcc.parents[1]) + "\n" + MAKEFILE)
    assert_fails_for(project.run("make"), "sm_20")
    assert_runs(project, activated(project, "make"), "app")


@pytest.mark.slow
def test_a_makefile_with_a_fixed_path(project):
    project.write("Makefile", f"CUDA_PATH = {project.nvcc.parents[1]}\n" + MAKEFILE)
    assert_fails_for(activated(project, "make"), "sm_20")
    assert_runs(project, activated(project, "sh", "-c", 'make CUDA_PATH="$CUDA_PATH"'), "app")


EXTENSION = """#include <torch/library.h>
__global__ void kernel(int *p) { *p = 1; }
TORCH_LIBRARY(extension, m) { m.def("twice", [](int64_t x) { return 2 * x; }); }
"""

LOAD_EXTENSION = """import torch, torch.utils.cpp_extension as tools
tools.load("extension", ["extension.cu"], extra_cuda_cflags=["-fPIC"], is_python_module=False)
print(torch.ops.extension.twice(21))
"""


@pytest.mark.slow
def test_a_pytorch_extension(project):
    """The wheel for CUDA 13 does not load without NVIDIA's libraries, which come to gigabytes."""
    venv = lab.pip("torch-2.11", "--no-cache-dir", "--no-compile", "torch==2.11.0")
    project.write("extension.cu", EXTENSION)
    project.env["PYTHONPATH"] = venv / "lib/python3/site-packages"
    project.env["TORCH_CUDA_ARCH_LIST"] = "6.1"
    command = sys.executable, "-c", LOAD_EXTENSION
    assert_fails_for(project.run(*command), "nvcc fatal")
    result = activated(project, *command, name="root")  # PyTorch does not quote nvcc's path
    assert result.succeeds().out == "42\n"
