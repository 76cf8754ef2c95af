"""Working commands that look broken, and repairs that must keep a program's meaning."""

import os
import shutil

import lab
import pytest
from project import NVCCW

PTX = ["-ptx", "k.cu"]
GNUC = "__device__ char gcc_is[__GNUC__];\n"


def script(project, name, text):
    return project.write(project.base / name, f"#!/bin/sh\n{text}\n", executable=True)


def ptx(project):
    return (project.path / "k.ptx").read_text()


def copy_toolkit(project, name):
    """A CUDA 12.4 of links, whose nvcc and nvcc.profile are its own."""
    real, copy = lab.toolkit("12.4").parents[1], project.base / name
    project.run("cp", "-rs", real, copy).succeeds()
    for file in "bin/nvcc", "bin/nvcc.profile":
        (copy / file).unlink()
        shutil.copy(real / file, copy / file)
    return copy


@pytest.mark.parametrize("output", [["-o", "h.i"], []])
@pytest.mark.parametrize(
    "flags",
    [["-O", " 2"], ["-t 1"], ['-Werror="reorder"'], ["-Xcompiler", "-DA='x,y'"], ["-fPIC", "-V"]],
)
def test_a_command_that_only_looks_wrong_is_run_as_written(project, flags, output):
    project.use("13.2").write("h.cpp", "A\n")
    project.assert_left_alone("-E", "h.cpp", *flags, *output)
    project.assert_left_alone("-E", "h.cpp", *flags, *output, env={"NVCCW_MODE": "check"})


def test_a_path_that_nvccs_shell_expands_gets_no_folder(project):
    project.use("13.2").write("h.cpp", "")
    project.nvccw("-fPIC", "-c", "h.cpp", "-o", "$PWD/h.o").succeeds()
    assert sorted(os.listdir(project.path)) == ["h.cpp", "h.o", "k.cu"]


def test_a_compiler_that_the_profile_chooses_stays_during_another_repair(project):
    toolkit = copy_toolkit(project, "toolkit")
    with open(toolkit / "bin/nvcc.profile", "a") as profile:
        print(f"compiler-bindir = {lab.gcc(11)}", file=profile)
    project.use(toolkit / "bin/nvcc", gcc=16).write("k.cu", GNUC)
    project.assert_left_alone(*PTX)
    assert "NW105" not in project.assert_repaired("NW210", "-fPIC", *PTX).said
    assert "gcc_is[11]" in ptx(project)


@pytest.mark.parametrize(
    ("text", "major"),
    [
        ('exec {nvcc} -allow-unsupported-compiler "$@"', 14),
        ('PATH={gcc}:$PATH exec {nvcc} "$@"', 11),
    ],
)
def test_a_compiler_that_a_script_allows_or_chooses_stays(project, text, major):
    text = text.format(nvcc=lab.toolkit("12.4"), gcc=lab.gcc(11))
    project.use(script(project, "site/nvcc", text), gcc=14).write("k.cu", "__GNUC__")
    result = project.assert_repaired("NW210", "-fPIC", "-E", "k.cu")
    assert "NW105" not in result.said and result.out.split()[-1] == str(major)


def test_a_compiler_behind_a_script_is_examined_again_before_it_is_replaced(project):
    mpicxx = script(project, "mpicxx", 'exec "$OMPI_CXX" "$@"')
    project.use("12.4").write("k.cu", GNUC)
    line = "-ccbin", mpicxx, "-fPIC", *PTX
    assert "NW105" in project.nvccw(*line, env={"OMPI_CXX": lab.gcc(16) / "g++"}).succeeds().said
    assert "NW105" not in project.nvccw(*line, env={"OMPI_CXX": lab.gcc(9) / "g++"}).succeeds().said
    assert "gcc_is[9]" in ptx(project)


def test_a_toolkit_behind_a_script_is_asked_again_before_a_repair(project):
    project.use(script(project, "site/nvcc", 'exec "$REAL" "$@"'))
    old, new = {"REAL": lab.toolkit("12.4")}, {"REAL": lab.toolkit("13.2")}
    for env, target in (new, "sm_75"), (old, "sm_61"), (new, "sm_75"):
        said = project.nvccw("-arch=sm_61", "-fPIC", *PTX, env=env).succeeds().said
        assert f".target {target}" in ptx(project) and ("NW204" in said) == (env is new)


def test_a_probe_that_failed_is_not_cached(project):
    project.use(script(project, "site/nvcc", f'$OUTAGE\nexec {lab.toolkit("12.4")} "$@"'))
    project.nvccw("-E", "-arch=sm_35", "k.cu", env={"OUTAGE": "exit 1"}).fails()
    project.assert_repaired("NW204", "-E", "-arch=sm_35", "k.cu")


def test_a_probe_that_hangs_is_started_once_for_parallel_jobs(project):
    log = project.base / "probes"
    compiler = script(project, "cc", f'case "$*" in *-dM*) echo >>{log}; sleep 99;; esac\ng++ "$@"')
    project.use("13.2").write("h.cpp", "")
    jobs = [project.start(NVCCW, "-ccbin", compiler, "-c", "h.cpp", "-o", f"{n}") for n in range(3)]
    assert [job.wait() for job in jobs] == [0, 0, 0] and log.read_text() == "\n"


def test_a_link_that_passes_keeps_its_compiler(project):
    project.use("12.4", gcc=14).write("m.cpp", "int main() {}")
    project.run("g++", "--coverage", "-c", "m.cpp").succeeds()
    assert project.nvccw("-cudart=none", "-Xcompiler=--coverage", "m.o").succeeds().err == ""
    assert project.run("./a.out").succeeds().err == "" and (project.path / "m.gcda").exists()


def test_a_link_that_fails_gets_the_compiler_of_the_cuda_sources(project):
    broken = f'case "$*" in *app*) echo "ld: no" >&2; exit 1;; esac\n{lab.gcc(16)}/g++ "$@"'
    project.use("12.4").nvccw("-c", "k.cu").succeeds()
    project.assert_repaired("NW109", "-ccbin", script(project, "g++", broken), "k.o", "-o", "app")
    project.run("./app").succeeds()


def test_dependency_files_name_the_toolkit_through_its_link(project):
    (project.base / "cuda").symlink_to(copy_toolkit(project, "cuda-12.4"))
    project.put_on_path(project.base / "cuda/bin")
    project.nvccw("-MD", *PTX).succeeds()
    listed = (project.path / "k.d").read_text()
    assert f"{project.base}/cuda/" in listed and "cuda-12.4" not in listed


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give files to another account")
def test_a_root_of_another_account_keeps_its_toolkit(project):
    root = project.base / "root"
    project.use("12.4").nvccw("setup", root).succeeds()
    project.run("chown", "-hR", "1234", root).succeeds()
    project.put_on_path(f"{root}/bin:{lab.toolkit('13.2').parent}")
    for nvcc in root / "bin/nvcc", NVCCW:
        assert "12.4" in project.run(nvcc, "-V", env={"NVCCW_NVCC": None}).succeeds().out
    project.run("chown", "4321", root / "nvccw-root.ini").succeeds()
    assert "same owner" in project.run(root / "bin/nvcc", "-V").fails().said


@pytest.mark.parametrize("variable", ["HOME", "NVCCW_CACHE_DIR", "NVCCW_DATA_DIR"])
def test_an_apostrophe_in_nvccws_folders(project, variable):
    project.use("13.2").write("k.cu", "texture<float> t;")
    env = {variable: project.base / "o'brien", "TMPDIR": project.base}
    project.assert_repaired("NW504", *PTX, env=env)


def test_a_comma_repair_keeps_the_other_macros(project):
    project.use("13.2").write("h.cpp", "A B C D")
    result = project.assert_repaired("NW221", "-E", "h.cpp", "-DA=1,B=2,C={3,4},D=5")
    assert result.out.split("\n")[-2] == "1 2 {3,4} 5"


@pytest.mark.parametrize("inputs", [["m.o", "-lplugin"], ["m.o", "./libplugin.so"]])
def test_a_library_before_as_needed_is_still_linked(project, inputs):
    project.use("13.2", gcc=14).write("m.cpp", "int main() {}")
    project.write("p.c", '#include <stdio.h>\n[[gnu::constructor]] void f() { puts("plugin"); }')
    project.run("gcc", "-shared", "-fPIC", "p.c", "-o", "libplugin.so").succeeds()
    project.run("g++", "-c", "m.cpp").succeeds()
    project.assert_repaired("NW211", "-cudart=none", "-L.", *inputs, "-Wl,--as-needed", "-lm")
    assert project.run("./a.out", env={"LD_LIBRARY_PATH": "."}).out == "plugin\n"


def test_a_layout_flag_draws_a_warning(project):
    project.use("13.2").assert_repaired("warning NW226", "-fshort-enums", *PTX)


def test_a_guess_is_not_kept_beside_the_repair_that_cured_the_error(project):
    source = "#include <cuda_runtime.h>\n#ifdef B\nint b;\n#endif\nint a = cudaThreadExit();\n"
    project.use("13.2").write("h.cpp", source)
    assert "NW218" not in project.assert_repaired("NW501", "-c", "-DA=1 -DB", "h.cpp").said
