"""Failures that no rule names one by one: the index of names, lost headers and `explain --try`."""

import json
import subprocess

import lab
import pytest
import spy

KERNEL = "\n__global__ void fill(int *p) { *p = 1; }\n"
FROM_12_8 = "#if __CUDACC_VER_MINOR__ < 8\nan error that no rule knows\n#endif\nint main() {}\n"


def with_toolkits(project, *releases):
    for release in reversed(releases):
        project.put_on_path(lab.toolkit(release).parent)
    project.nvcc = lab.toolkit(releases[0])


@pytest.mark.parametrize(
    ("lacking", "having", "source", "name"),
    [
        ("12.0", "12.4", "#include <cuda/ptx>", "<cuda/ptx>"),
        ("12.0", "12.9", "auto f = cudaGraphConditionalHandleCreate;", "HandleCreate"),
        ("12.0", "12.4", '__global__ void k() { asm("mapa.u32 0, 0, 0; st.async.u32 0;"); }', None),
        ("12.9", "13.2", "#include <thrust/memory.h>\nusing thrust::no_init_t;", "no_init_t"),
        ("13.2", "12.4", "#include <cub/version.cuh>\nint n = cub::DeviceSpmv::n;", "DeviceSpmv"),
    ],
    ids=["header", "runtime", "PTX", "Thrust", "CUB, removed"],
)
def test_a_name_of_another_release_leads_to_an_installed_toolkit(
    project, lacking, having, source, name
):
    with_toolkits(project, lacking, having)
    project.write("k.cu", source + KERNEL)
    said = project.nvccw("-arch=sm_90", "-cubin", "k.cu").fails().said
    assert "NW648" in said and (name or "PTX st.async") in said
    assert "which is installed: set NVCCW_NVCC=" in said


@pytest.mark.parametrize(
    ("toolkit", "code", "source", "flags"),
    [
        ("13.2", "NW515", "#include <thrust/version.h>\nthrust::pair<int, int> p;", ""),
        ("13.2", "NW515", '__global__ void k() { printf("%f", FLT_MAX); }', ""),
        ("12.9", "NW515", "namespace n {\n#include <assert.h>\n}\n#include <cuda_fp8.h>", ""),
        ("12.4", "NW231", "#include <optional>\nvoid f(const std::optional<int> &);", "-std=c++14"),
        ("13.2", "NW223", "", "-nvvm -Xptxas -v,-abi=no"),
        ("13.2", "NW208", "", "-code=sm_35"),
        ("13.2", "NW210", "", "-Wconversion -fmax-errors=3"),
        ("13.2", "NW221", '#include "own.h"', "-Ia,b"),
        (
            "13.2",
            "NW646",
            "#include <cuda_fp16.h>\n"
            "__device__ half2 operator+(const half2 &a, const half2 &b) { return a; }",
            "",
        ),
    ],
)
def test_repairs(project, toolkit, code, source, flags):
    project.use(toolkit).write("k.cu", source + KERNEL)
    project.write("a,b/own.h", "")
    project.assert_repaired(code, *flags.split(), "-c", "k.cu")


def test_a_template_kernel_in_another_file(project):
    template = "template <class T> __global__ void fill(T *p)"
    project.use("13.2").write("k.cu", template + " {}\ntemplate __global__ void fill(int *);\n")
    project.write("m.cu", template + ";\nint main() { fill<int><<<1, 1>>>(nullptr); }\n")
    project.assert_repaired("NW636", "k.cu", "m.cu")
    project.run("./a.out").succeeds()
    project.nvccw("-c", "k.cu", "m.cu").succeeds()
    said = project.nvccw("run", "g++", "k.o", "m.o", "-lcudart").fails().said
    assert "-static-global-template-stub=false" in said


def test_gcc_15_and_a_template_that_is_never_used(project):
    project.use("13.2", gcc=15).write(
        "k.cu", "template <class T> struct M { void f(M m) { m.g(); } };"
    )
    project.assert_repaired("NW652", "-c", "k.cu")


@pytest.mark.parametrize(
    "source",
    [
        "int f() { return typo; }",
        "int f() { return 1 }",
        '#include "absent.h"',
        "void f() { cudaMalocc(0, 0); }",
        "void f() { cudaMalloc(1, 2, 3); }",
        "int f(cudaDeviceProp p) { return p.colour; }",
        "#include <thrust/version.h>\nint n = thrust::typo;",
        "#include <cstddef>\nstd::vector<int> v;",
        "void host();\n__global__ void k() { host(); }",
        '__global__ void k() { asm("typo.u32 0;"); }',
        'static_assert(false, "cudaLaunchKernelEx is undefined");',
    ],
)
def test_an_ordinary_mistake_gets_no_comment_and_no_second_compile(project, source):
    project.use("12.9").write("k.cu", source + "\n")
    bare = spy.trace(project, project.nvcc, "-cubin", "k.cu")
    ours = spy.trace(project, project.program, "-cubin", "k.cu", keep=True)
    assert bare.status == ours.status != 0 and "nvccw" not in ours.err.replace("nvccw-", "")
    assert ours.calls == bare.calls


def test_try_names_the_toolkit_and_the_compiler_that_build_it(project):
    with_toolkits(project, "12.4", "12.9")
    project.write("k.cu", FROM_12_8.replace("< 8", "< 8 && __GNUC__ != 9"))
    project.env["CXX"] = lab.gcc(9) / "g++"
    writers = [
        "--keep",
        "-MD",
        "-MF",
        "k.d",
        "-Xcompiler",
        "-MMD,-MF,host.d,-save-temps",
        "-Xlinker",
        "-Map=map",
    ]
    result = project.nvccw("explain", "--try", *writers, "k.cu", "-o", "out/k", "--run").fails()
    assert f"NVCCW_NVCC={lab.toolkit('12.9')}" in result.out and "trying CUDA 12.9" in result.err
    assert f"-ccbin {lab.gcc(9)}/g++" in result.out and "an error" not in result.said
    assert [path.name for path in project.path.iterdir()] == ["k.cu"]


@pytest.mark.parametrize(
    "flag", ["--run", "-O2 -run", "-oout/k", "-Wl,-Map=x.map", "-Wp,-MD,x.d", "-Wa,-adhln=x.lst"]
)
def test_try_shows_the_repairs_that_need_an_error_and_leaves_no_trace(project, flag):
    source = '#include <cstdio>\nint main() { cudaThreadExit(); fopen("ran", "w"); }\n'
    project.use("13.2").write("k.cu", source)
    assert "NW501" in project.nvccw("explain", "--try", flag, "k.cu").succeeds().out
    assert [path.name for path in project.path.iterdir()] == ["k.cu"]


def test_run_gives_the_try_line_of_the_first_failure(project):
    with_toolkits(project, "12.4", "12.9")
    project.write("it's/k.cu", FROM_12_8)
    long_macro = "-DA=" + "a" * 2000
    script = f"cd it*; nvcc -ptx '-DB=b c' {long_macro} k.cu; nvcc -ptx ./k.cu"
    said = project.nvccw("run", "--report=r.json", "sh", "-c", script).fails().said
    assert said.count("explain --try") == 1
    assert json.loads((project.path / "r.json").read_text())["messages"][0]["code"] == "NW034"
    line = said.split("run: ")[-1].replace("nvccw explain", f"{project.program} explain")
    with project.start("sh", "-c", line, stdout=subprocess.PIPE, text=True) as process:
        assert any("12.9 builds it" in each for each in process.stdout)


def test_doctor_lists_a_toolkit_behind_a_script_once(project):
    real = lab.toolkit("12.4")
    project.put_on_path(real.parent)
    script = project.write("bin/nvcc", f'#!/bin/sh\nexec {real} "$@"\n', executable=True)
    project.put_on_path(script.parent)
    toolkits = json.loads(project.nvccw("doctor", "--json").out)["toolkits"]
    assert [toolkit["version"] for toolkit in toolkits].count("12.4") == 1
