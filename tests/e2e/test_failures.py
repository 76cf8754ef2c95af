"""Each known failure that Linux can show, on real nvcc. tests/unit/rules has the rest."""

import shutil

import lab
import pytest

COMPILE = "-c k.cu -o k.o"
FILES = {
    "b.cu": "__global__ void other() {}",
    "double.cu": "__global__ void sum(double *p) { atomicAdd(p, 1.0); }",
    "async.cu": '__global__ void copy() { asm("cp.async.commit_group;"); }',
    "wgmma.cu": '__global__ void fence() { asm("wgmma.fence.sync.aligned;"); }',
    "barrier.cu": "#include <cuda/barrier>",
    "extern.cu": "__device__ int twice(int);\n__global__ void use(int *p) { *p = twice(*p); }",
    "nested.cu": "__global__ void a() {}\n__global__ void b() { a<<<1, 1>>>(); }",
    "index.cpp": "#include <cuda_runtime.h>\n__global__ void k(int *p) { p[threadIdx.x] = 1; }",
    "plain.cpp": "__global__ void k() {}",
    "launch.cpp": "#include <cuda_runtime.h>\n__global__ void k() {}\nvoid f() { k<<<1, 1>>>(); }",
    "index.c": "#include <cuda_runtime.h>\n__global__ void k(int *p) { *p = blockIdx.x; }",
    "counter.cpp": "int counter;\nint next() { return ++counter; }",
    "static.cpp": "int f() { return 0; }\nint main() { static int once = f(); return once; }",
    "new.ptx": ".version 9.0\n.target sm_80\n.address_size 64\n",
    "sample.cu": "#include <helper_cuda.h>",
    "pointer.cu": "int f(cudaPointerAttributes a) { return a.memoryType; }",
    "a,b.cu": "__global__ void k() {}",
    "intrinsics.cu": "#include <immintrin.h>",
    "string.cu": "#include <string>",
    "other-os": '#!/bin/sh\nexec g++ -U__linux__ -U__linux -Ulinux -U__gnu_linux__ -U__unix__ "$@"',
    "killed": '#!/bin/sh\ncase " $* " in *" -c "*) kill -KILL $$; esac\nexec g++ "$@"',
    "crashes": '#!/bin/sh\ncase " $* " in *" -c "*) kill -SEGV $$; esac\nexec g++ "$@"',
}


@pytest.fixture
def project(project):
    for name, text in FILES.items():
        project.write(name, text + "\n", executable=text.startswith("#!"))
    project.env["CUDA_VISIBLE_DEVICES"] = ""
    return project.use("12.9", gcc=13)


def assert_explained(result, code, *words):
    assert result.fails().said.count("nvccw: error") == 1, result.err
    assert all(word in result.said for word in (f"error {code}:", *words)), result.err
    assert result.err.splitlines()[-1].startswith("nvccw:   fix: ")


@pytest.mark.parametrize(
    ("line", "code", "words"),
    [
        (f"/EHsc /bigobj {COMPILE}", "NW601", ["/EHsc, /bigobj", "MSVC"]),
        (f"-Xcompiler /W3,-O2 {COMPILE}", "NW601", ["knows /W3\n"]),
        (f"-I -D GPU=1 {COMPILE}", "NW602", ["-I has no value", "[GPU=1], [k.cu]"]),
        ("-c -I k.cu", "NW602", ["-I k.cu", "saw: none"]),
        ("-I/my dir/inc k.cu", "NW602", ["[dir/inc] belongs to [-I/my]"]),
        (f"b.cu {COMPILE}", "NW602", ["[b.cu], [k.cu]"]),
        (f"-std=c++23 {COMPILE}", "NW603", ["CUDA 12.9", "-std=c++20", "13.3"]),
        ("-c index.c", "NW604", ["index.c", "-x cu"]),
        ("-x c++ -c index.cpp", "NW604", ["-x c++ sends it"]),
        (f"-ccbin ./other-os {COMPILE}", "NW610", ["other-os", "Linux"]),
        (f"-m32 {COMPILE}", "NW611", ["-m32"]),
        ("-ptx double.cu", "NW620", ["sm_60", "no -arch", "sm_52"]),
        ("-arch=native -ptx double.cu", "NW620", ["no GPU", "sm_52"]),
        ("-arch=sm_75 -cubin async.cu", "NW620", ["cp.async", "sm_80", "sm_75"]),
        ("-arch=sm_61 -ptx barrier.cu", "NW620", ["sm_70", "sm_61"]),
        ("-arch=sm_90 -cubin wgmma.cu", "NW621", ["arch=compute_90a,code=sm_90a"]),
        ("-cubin extern.cu", "NW630", ["twice", "-rdc=true"]),
        ("-ptx nested.cu", "NW630", ["launches", "-rdc=true"]),
        ("-rdc=true extern.cu -lm", "NW631", ["twice"]),
        ("-rdc=true --no-device-link k.cu", "NW632", ["remove --no-device-link"]),
        ("-Xcompiler -flto k.cu b.cu", "NW634", ["-Xcompiler -flto", "-fno-lto"]),
        ("-Xcompiler -nodefaultlibs static.cpp -lc", "NW635", ["-lstdc++"]),
        ("-arch=sm_80 -cubin new.ptx", "NW640", ["PTX 9.0, from CUDA 13.0", "CUDA 12.9", "8.8"]),
        ("-ccbin ./killed -c counter.cpp", "NW642", ["memory", "-j"]),
        ("-ccbin ./crashes -c counter.cpp", "NW643", ["crashed"]),
        ("-c sample.cu", "NW645", ["helper_cuda.h", "cuda-samples"]),
        ("-ptx pointer.cu", "NW647", [".type"]),
        ("-c k.cu -Wpedantic -Werror", "NW605", ["-Wpedantic"]),
        ("-c a,b.cu", "NW606", ["comma"]),
        ("-c -arch k.cu", "NW602", ["-arch has no value"]),
        ("-gencode=arch=compute_No CUDA devices found. k.cu", "NW201", ["error message"]),
        ("k.cu -lcuda", "NW116", ["stub", "conda package cuda-driver-dev"]),
    ],
)
def test_a_known_failure_is_explained(project, line, code, words):
    assert_explained(project.nvccw(*line.split()), code, *words)


def test_a_forced_compiler_is_blamed_for_its_own_headers(project):
    forced = ["-allow-unsupported-compiler", "-ccbin", lab.gcc(15) / "g++"]
    result = project.nvccw(*forced, "-ptx", "string.cu")
    assert_explained(result, "NW612", "CUDA 12.9", "gcc 15", "up to 14", "nvccw will use gcc 13")


def test_intrinsics_of_a_later_gcc_update_are_explained(project):
    result = project.use("12.4").nvccw("-ptx", "intrinsics.cu")
    assert_explained(result, "NW614", "CUDA 12.4", "intrin.h", "gcc 13")


def test_an_object_from_a_later_toolkit_is_named(project):
    project.bare("-arch=sm_80", "-dc", "k.cu").succeeds()
    result = project.use("12.4").nvccw("-arch=sm_80", "k.o")
    assert_explained(result, "NW640", "k.o was compiled by CUDA 12.9", "CUDA 12.4")


def test_an_nvcc_without_its_toolkit_is_explained(project):
    (project.base / "bin").mkdir()
    shutil.copy(project.nvcc, project.base / "bin")
    result = project.use(project.base / "bin/nvcc").nvccw(*COMPILE.split())
    assert_explained(result, "NW641", "cannot find its own")


@pytest.mark.parametrize("source", ["index.cpp", "plain.cpp", "launch.cpp"])
def test_a_cpp_file_with_kernels_is_compiled_as_cuda(project, source):
    assert "error" not in project.assert_repaired("NW650", "-c", source).err


def test_sources_of_a_shared_library_get_fpic(project):
    result = project.assert_repaired("NW651", "-shared", "counter.cpp", "-o", "libk.so")
    assert "relocation" not in result.err


def test_an_object_without_fpic_is_named_and_not_retried(project):
    project.bare("-c", "counter.cpp").succeeds()
    result = project.nvccw("-shared", "static.cpp", "counter.o")
    assert_explained(result, "NW633", "counter.o", "-Xcompiler -fPIC")
    assert "NW651" not in result.said


@pytest.mark.parametrize(
    ("name", "source", "flags"),
    [
        ("k.cu", '__global__ void k() { puts("LLVM ERROR: out of memory"); typo; }', "-ptx"),
        ("k.cu", "__global__ void k(char *p) { atomicAdd(p, 1); }", "-arch=native -ptx"),
        ("k.cu", "#include <vector>\nstd::vector<int &> v;", "-ptx"),
        ("k.cu", '#include "absent.h"', "-ptx"),
        ("k.cpp", "int f() { return blockDim.x + my_threadIdx; }", "-c"),
        ("k.cpp", "int f() { return 1 +; }", "-c"),
        ("k.cpp", "int f();\nint main() { return f(); }", "-link"),
    ],
)
def test_an_ordinary_mistake_gets_no_comment(project, name, source, flags):
    project.write(name, source + "\n")
    assert project.nvccw(*flags.split(), name).fails().said == ""


@pytest.mark.parametrize("name", ["sample-header", "nw645"])
def test_an_explanation_has_help_and_can_be_switched_off(project, name):
    assert "NVCCW_SKIP=sample-header" in project.nvccw("help", name).succeeds().out
    assert "NW645" not in project.nvccw("-c", "sample.cu", env={"NVCCW_SKIP": name}).fails().said
