"""What a build system learns when it configures must hold for the rest of the build."""

import shutil

import lab
import pytest
from project import NVCCW

RELEASE = '#include <cstdio>\nint main() { printf("%d", __CUDACC_VER_MAJOR__); }\n'
CMAKE = """cmake_minimum_required(VERSION 3.20)
set(CMAKE_CUDA_ARCHITECTURES 80-virtual)
project(app CXX)
{before}
enable_language(CUDA)
{after}
"""
CONFIGURE = "cmake", "-B", "build", f"-DCMAKE_CUDA_COMPILER={NVCCW}"
BUILD = "cmake", "--build", "build"


@pytest.fixture
def project(project):
    lab.packages("cmake", "make", "ninja-build")
    project.write("app/k.cu", RELEASE)
    project.write("app/CMakeLists.txt", "add_executable(app k.cu)")
    project.write("CMakeLists.txt", CMAKE.format(before="", after="add_subdirectory(app)"))
    return project


def first_on_path(nvcc):
    return {"PATH": f"{nvcc.parent}:/usr/bin:/bin"}


def test_a_cmake_folder_keeps_its_toolkit_or_stops(project):
    old, new = lab.toolkit("12.4"), lab.toolkit("13.2")
    project.run(*CONFIGURE, env=first_on_path(old)).succeeds()
    said = project.run(*BUILD, env={"NVCCW_NVCC": new}).fails().said
    assert "error NW009" in said and "CUDA 12.4, but NVCCW_NVCC now chooses CUDA 13.2" in said
    assert project.run(*BUILD, env=first_on_path(new)).succeeds().said == ""
    assert project.run("build/app/app").out == "12"

    # A folder inside it is a build of its own, and so is the same folder without its cache.
    project.run("cmake", "-B", "build/other", CONFIGURE[-1], env={"NVCCW_NVCC": new}).succeeds()
    (project.path / "build/CMakeCache.txt").unlink()
    assert "NVIDIA 13.2" in project.run(*CONFIGURE, env=first_on_path(new)).succeeds().out


def test_a_toolkit_that_is_gone_stops_the_build(project):
    record = "build/CMakeFiles/*/CMakeCUDACompiler.cmake build/CMakeFiles/*/*/nvccw-toolkit-1.txt"
    project.run(*CONFIGURE, env=first_on_path(lab.toolkit("12.4"))).succeeds()
    project.run("sh", "-c", f"sed -i 's/12[.]4/12.7/g' {record}").succeeds()
    said = project.run(*BUILD, env=first_on_path(lab.toolkit("13.2"))).fails().said
    assert "error NW009" in said and "CUDA 12.7, which was not found" in said


def test_a_folder_keeps_a_sites_script_or_without_a_record_its_toolkit(project):
    script = f'#!/bin/sh\nexec {lab.toolkit("12.4")} -DSITE "$@"\n'
    site = project.write(project.base / "site/nvcc", script, executable=True)
    project.run(*CONFIGURE, env=first_on_path(site)).succeeds()
    options = {"cwd": "build", "env": first_on_path(lab.toolkit("13.2"))}
    assert str(site) in project.nvccw("explain", "-V", **options).out
    next(project.path.glob("build/CMakeFiles/*/*/nvccw-toolkit-1.txt")).unlink()
    assert "12.4" in project.nvccw("-V", **options).out


def test_libraries_of_another_toolkit_draw_a_warning(project):
    text = CMAKE.format(before="find_package(CUDAToolkit REQUIRED)", after="add_subdirectory(app)")
    project.use("12.4").write("CMakeLists.txt", text)
    project.run(*CONFIGURE, env=first_on_path(lab.full_toolkit())).succeeds()
    said = project.run(*BUILD).said
    assert "warning NW009" in said and "libraries of CUDA 13" in said

    shutil.rmtree(project.path / "build")
    project.run(*CONFIGURE, env=first_on_path(project.nvcc)).succeeds()
    assert project.run(*BUILD).succeeds().said == ""


def test_a_meson_folder_keeps_its_toolkit(project):
    lab.packages("meson")
    project.write("meson.build", "project('app', 'cuda')\nstatic_library('k', 'app/k.cu')\n")
    project.write("native.ini", f"[binaries]\ncuda = '{NVCCW}'\n")
    old, new = lab.toolkit("12.4"), lab.toolkit("13.2")
    project.env["LIBRARY_PATH"] = old.parents[1] / "lib"
    project.run(
        "meson", "setup", "--native-file=native.ini", "build", env=first_on_path(old)
    ).succeeds()
    assert "error NW009" in project.run("ninja", "-Cbuild", env={"NVCCW_NVCC": new}).fails().out
    assert "12.4" in project.nvccw("-V", cwd="build", env=first_on_path(new)).succeeds().out
    project.run("ninja", "-Cbuild", env=first_on_path(new)).succeeds()


def test_a_probe_gets_repairs_of_flags_but_no_removed_api(project):
    probes = """include(CheckSourceCompiles)
        set(CMAKE_REQUIRED_FLAGS -arch=sm_35)
        check_source_compiles(CUDA "int main() { return cudaDeviceReset(); }" HAS_NEW)
        check_source_compiles(CUDA "int main() { return cudaThreadExit(); }" HAS_OLD)"""
    project.use("13.2").write("CMakeLists.txt", CMAKE.format(before="", after=probes))
    out = project.run(*CONFIGURE).succeeds().out
    assert "HAS_NEW - Success" in out and "HAS_OLD - Failed" in out


@pytest.mark.parametrize("name", ["conftest.cu", "build/meson-private/tmp1/testfile.cu"])
def test_the_probes_of_autoconf_and_meson(project, name):
    project.use("13.2").write(name, "int main() { return cudaThreadExit(); }")
    assert "NW501" not in project.nvccw("-ptx", name).fails().said
