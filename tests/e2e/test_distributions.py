"""Other Debian releases, entered as roots: their own CUDA 11, and too new a gcc and glibc."""

import lab
import pytest

pytestmark = pytest.mark.slow

KERNEL = """#include <string>
#include <thrust/complex.h>
__global__ void kernel(int *p) { *p = 1; }
int launch(const std::string &text) { kernel<<<1, 1>>>(nullptr); return std::stoi(text); }
"""
MAIN = """#include <cstdio>
#include <string>
int launch(const std::string &);
int main() { std::printf("%d", launch("7")); }
"""
CMAKE = """cmake_minimum_required(VERSION 3.24)
project(p CXX CUDA)
find_package(CUDAToolkit REQUIRED)
add_library(k k.cu)
add_executable(mixed main.cpp)
target_link_libraries(mixed k z)
add_executable(cuda_alone main.cu k.cu)
target_link_libraries(cuda_alone z)
"""


def assert_runs_on_the_systems_libraries(project, program):
    assert project.run(program).succeeds().out == "7"
    assert str(lab.LAB) not in project.run("ldd", program).succeeds().out


@pytest.mark.parametrize(
    ("suite", "packages", "release"),
    [("bookworm", ["g++-11", "g++"], "11.8"), ("bullseye", ["g++"], "11.2")],
)
def test_debians_own_toolkit(project, suite, packages, release):
    project.enter(lab.system(suite, *packages, "libthrust-dev", cuda=True))
    project.write("k.cu", KERNEL)
    project.write("main.cpp", MAIN)
    project.write("plain.cu", "__global__ void kernel() {}\n")
    assert project.nvccw("-c", "plain.cu") == project.run("nvcc", "-c", "plain.cu").succeeds()

    old = "-ccbin", "g++-4.8", "-arch=sm_20", "-fPIC", "k.cu", "main.cpp", "-o", "app"
    said = project.nvccw("run", "/usr/local/cuda-8.0/bin/nvcc", *old).succeeds().said
    assert all(part in said for part in (f"CUDA {release}", "NW106", "NW204", "NW210", "NW032"))
    assert project.run("./app").succeeds().out == "7"
    assert "compiles and links" in project.nvccw("doctor").succeeds().out

    # Its gcc script looks for a g++-N on PATH, and finds none that works.
    for name in "g++-11", "g++-10":
        project.write(f"broken/{name}", "#!/bin/sh\nexit 1\n", executable=True)
    project.put_on_path(project.path / "broken")
    assert "No supported gcc" in project.run("nvcc", "plain.cu", "-c").fails().err
    assert "NW106" in project.nvccw("k.cu", "main.cpp", "-o", "again").succeeds().said
    assert project.run("./again").succeeds().out == "7"


def test_condas_gcc_works_like_the_systems(project):
    project.use("12.4").env["NVCCW_HOST_COMPILER"] = lab.gcc(13) / "g++"
    project.enter(lab.trixie())
    project.write("k.cu", "#include <zlib.h>\nconst char *version = zlibVersion();\n" + KERNEL)
    project.write("CMakeLists.txt", CMAKE)
    for name in "main.cpp", "main.cu":
        project.write(name, MAIN)
    assert "unsupported GNU version" in project.bare("-c", "k.cu").fails().err

    project.write("Makefile", "all:\n\tnvcc -c k.cu\n\tg++ -c main.cpp\n\tnvcc k.o main.o -lz\n")
    said = project.nvccw("run", "make").succeeds().said
    assert "note NW105" in said and "NW230" in said and "warning" not in said
    project.nvccw("main.cu", "k.o", "-lz", "-o", "at_once").succeeds()
    project.nvccw("run", "sh", "-c", "cmake -B b && cmake --build b").succeeds()
    for program in "./a.out", "./at_once", "b/mixed", "b/cuda_alone":
        assert_runs_on_the_systems_libraries(project, program)
