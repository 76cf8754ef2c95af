"""`nvccw run` and `nvccw pin`: a whole build, with no setup."""

import json
import os
import pty
import shutil
import signal
import subprocess
import sys

import lab
import pytest
from project import NVCCW

RELEASE = "cuda __CUDACC_VER_MAJOR__ gcc __GNUC__\n"
PYTHON = "import subprocess, sys; subprocess.check_call(sys.argv[1:])"
GONE = "/usr/local/cuda-8.0"
# One repair, known from the command, in a compile that takes no time.
REPAIRED = "-fPIC -E h.cpp -o /dev/null"


def top_of(release):
    return next(lab.toolkit(release).parents[1].glob("targets/*"))


@pytest.fixture
def project(project):
    project.write("h.cpp", "")
    project.write("release.cu", RELEASE)
    project.put_on_path(lab.toolkit("13.2").parent)
    project.top = top_of("13.2")

    def build(script, *options, **more):
        return project.run(NVCCW, "run", *options, "--", "sh", "-c", script, **more)

    project.build = build
    return project


def report(project):
    return json.loads((project.path / "report.json").read_text())


@pytest.mark.parametrize(
    "script",
    [
        f"nvcc {REPAIRED}",
        f"$REAL {REPAIRED}",
        f"env -i sh -c 'export PATH=/usr/bin; '$REAL' {REPAIRED}'",
        f"printf 'a:\\n\\t%s {REPAIRED}' $REAL | make -f -",
        f"printf 'a:\\n\\t{GONE}/bin/nvcc {REPAIRED}' | make -f -",
        f"bash -c '{GONE}/bin/nvcc {REPAIRED}'",
        f"CUDA_HOME={GONE} {NVCCW} run sh -c 'test -d $CUDA_HOME && nvcc {REPAIRED}'",
        f"{sys.executable} -c '{PYTHON}' $REAL {REPAIRED}",
    ],
    ids=["name", "path", "env -i", "make", "make, gone", "bash, gone", "variable, gone", "Python"],
)
def test_it_reaches_nvcc(project, script):
    said = project.build(script, env={"REAL": lab.toolkit("13.2")}).succeeds().said
    assert said.count("NW210") == 1 and "(1 file)" in said


def test_a_toolkit_that_is_gone_does_not_seem_to_exist(project):
    project.write("Makefile", f"a:\n\t@echo [$(wildcard {GONE}/bin/nvcc)]\n")
    assert project.build(f"make && test ! -e {GONE}/bin/nvcc").succeeds().out == "[]\n"


def test_a_toolkit_that_the_build_names_is_kept_unless_another_is_pinned(project):
    script = "$CUDA_HOME/bin/nvcc -E release.cu | tail -1"
    env = {"CUDA_HOME": lab.toolkit("12.4").parents[1]}
    result = project.build(script, env=env).succeeds()
    assert (result.out, result.err) == ("cuda 12 gcc 12\n", "")

    project.write("nvccw.ini", "toolkit = 13")
    project.write("v.c", "#include <cuda_runtime_api.h>\nCUDART_VERSION\n")
    headers = top_of("12.4") / "include"
    script = f"{lab.toolkit('12.4')} -E release.cu | tail -1; gcc -E -I{headers} v.c | tail -1"
    result = project.build(script).succeeds()
    assert result.out == "cuda 13 gcc 12\n13020\n" and "NW032" in result.said


def test_gccs_commands_are_repaired_after_their_errors(project):
    project.write("k.cu", '__global__ void k() {}\nextern "C" void launch() { k<<<1, 1>>>(); }')
    project.write(
        "rate.cpp", "#include <cuda_runtime.h>\nint f(cudaDeviceProp p) { return p.clockRate; }"
    )
    project.write(
        "main.c", "#include <cuda_runtime.h>\nvoid launch(void);\nint main(void) { launch(); }"
    )
    script = f"""set -e; nvcc -c k.cu; g++ -I{project.top}/include -c rate.cpp
        gcc -I{GONE}/include -c main.c
        gcc main.o k.o rate.o -L{GONE}/lib64 -lcudart -lcublas_device -o app"""
    result = project.build(script).succeeds()
    assert result.err.strip() == result.said
    for part in "NW502", "update the code at rate.cpp:2", "NW114", "NW115":
        assert part in result.said
    project.run("./app").succeeds()


@pytest.mark.parametrize("source", ["#include <cuda_runtime.h>\n#warning hi\n", "int n = typo;\n"])
def test_other_commands_of_gcc_are_untouched(project, source):
    project.write("h.cpp", source)
    script = f"g++ -I{project.top}/include -MD -c h.cpp && cksum h.o h.d"
    assert project.build(script) == project.run("sh", "-c", script)


def test_an_old_makefile_with_a_compiler_and_a_header_that_are_gone(project):
    project.write("h.cpp", "uint32_t n;")
    script = f"{GONE}/bin/nvcc -ccbin /usr/bin/g++-4.8 -E k.cu && g++ -I{GONE}/include -c h.cpp"
    said = project.build(script).succeeds().said
    assert "warning NW106" in said and "add #include <stdint.h> to h.cpp" in said


def test_nvccws_own_commands_are_not_part_of_the_build(project):
    source = "__host__ __device__ void wait(bool b) { if (b) cudaDeviceSynchronize(); }\n"
    project.write("k.cu", source + "__global__ void k() { wait(false); }\n")
    nvcc = project.write(
        "nvcc", f'#!/bin/sh\necho "$NVCCW_DEPTH" >>log\n{lab.toolkit("13.2")} "$@"', executable=True
    )
    project.build("nvcc -ptx k.cu", env={"NVCCW_NVCC": nvcc}).succeeds()
    assert "" not in (project.path / "log").read_text().splitlines()


def test_a_build_without_cuda_or_with_a_sanitizer_is_untouched(project):
    project.write("a.c", "int main(void) { return 3; }")
    result = project.build("gcc -fsanitize=address a.c && ./a.out", env={"PATH": "/usr/bin"})
    assert (result.status, result.err) == (3, "")


def test_a_cmake_folder_stays_usable(project):
    lab.packages("cmake")
    project.write(
        "CMakeLists.txt",
        """cmake_minimum_required(VERSION 3.20)
        set(CMAKE_CUDA_ARCHITECTURES 52-virtual)
        project(app CXX CUDA)
        find_package(CUDAToolkit REQUIRED)
        add_library(k k.cu)""",
    )
    project.use("full").env["NVCCW_NVCC"] = None
    project.put_on_path(project.nvcc.parent)
    said = project.build("cmake -B build && make -C build").succeeds().said
    assert "through CMAKE_CUDA_ARCHITECTURES" in said and "(1 file)" in said

    shutil.rmtree(project.base / "home/.cache")
    upgraded = project.write(project.base / "nvccw", NVCCW.read_bytes() + b"new", executable=True)
    project.run(upgraded, "run", "make", "-C", "build", "clean", "all").succeeds()
    assert "NW204" in project.run("make", "-C", "build", "clean", "all").succeeds().said


def test_64_jobs_and_a_nested_run_lose_no_message(project):
    name = 'it\'s "odd"\n\\ $x.cpp'
    for source in [name, *(f"{n}.cpp" for n in range(64))]:
        project.write(source, "")
    script = f"""exec >/dev/null 2>&1; for n in $(seq 0 63); do nvcc -fPIC -E $n.cpp & done
        {NVCCW} run nvcc -pthread -E "$NAME"; wait"""
    said = project.build(script, "--report", "report.json", env={"NAME": name}).succeeds().said
    assert said.count("NW210") == 1 and "(65 files)" in said
    assert "replace -fPIC with -Xcompiler=-fPIC" in said and "replace -pthread" in said
    found = report(project)
    assert (found["format"], found["status"], found["toolkit"]) == (1, 0, "13.2")
    assert str(project.path / name) in found["messages"][0]["files"]


def test_check_mode_is_a_gate_even_if_the_build_goes_on(project):
    script = "for n in 1 2 3; do nvcc -ccbin $CC -ptx k.cu; done; true"
    env = {"NVCCW_MODE": "check", "CC": lab.gcc(16) / "g++"}
    said = project.build(script, env=env).fails().said
    assert said.count("error NW105") == 2 and "with -ccbin /usr/bin/g++" in said


def test_a_probe_that_fails_is_not_in_the_summary(project):
    assert project.build("nvcc --no-such-flag k.cu 2>/dev/null; true").succeeds().err == ""


@pytest.mark.parametrize(("arch", "warns"), [("sm_80", False), ("sm_90", True)])
def test_it_says_if_the_result_cannot_run_here(project, arch, warns):
    smi = '#!/bin/sh\n[ -n "$1" ] && echo "RTX 3090, 8.6" || echo "CUDA Version: 13.2"\n'
    project.put_on_path(project.write("bin/nvidia-smi", smi, executable=True).parent)
    said = project.build(f"nvcc -arch={arch} -ptx k.cu").succeeds().said
    assert ("warning NW207" in said and "code=sm_86" in said) == warns


def test_without_the_preloaded_library_it_names_the_override(project):
    project.write("Makefile", f"CUDA_DIR = {GONE}\na:\n\t$(CUDA_DIR)/bin/nvcc {REPAIRED}\n")
    (project.base / "a b").mkdir()
    env = {"TMPDIR": project.base / "a b", "NVCCW_DATA_DIR": project.base / "a b/data"}
    said = project.run(NVCCW, "run", "make", env=env).fails().said
    assert f"Makefile sets CUDA_DIR to {GONE}" in said
    override = said.split('"')[1]
    project.write("Makefile", f'CUDA_DIR = {GONE}\na:\n\t"$(CUDA_DIR)/bin/nvcc" -V\n')
    project.run(NVCCW, "run", "make", override, env=env).succeeds()


def test_it_is_a_good_parent(project):
    assert project.build("cat; exit 7", stdin="in") == project.run(
        "sh", "-c", "cat; exit 7", stdin="in"
    )
    assert project.run(NVCCW, "run", "no-such-command").status == 127
    project.write("Makefile", f"a:\n\t+@{NVCCW} run $(MAKE) -s b\nb:\n\t@echo $(MAKEFLAGS)\n")
    result = project.run("make", "-j4").succeeds()
    assert "jobserver" in result.out and result.err == ""
    with project.start(
        NVCCW, "run", "sh", "-c", "echo; exec sleep 99", stdout=subprocess.PIPE
    ) as run:
        run.stdout.readline()
        run.terminate()
        assert run.wait(timeout=60) == -signal.SIGTERM


def test_a_pin_holds_in_another_shell_and_outside_the_tree(project):
    project.write("nvccw.ini", "; ours\r\ncompiler = msvc 19.44\r\nquiet = true")
    path = f"{lab.toolkit('12.4').parent}:{lab.gcc(11)}:/usr/bin"
    project.run(NVCCW, "pin", env={"PATH": path}).succeeds()
    pinned = "; ours\r\ncompiler = msvc 19.44, gcc 11\r\nquiet = true\r\ntoolkit = 12.4\r\n"
    assert (project.path / "nvccw.ini").read_bytes().decode() == pinned

    project.env["PATH"] += f":{path}"
    project.write("Makefile", "a:\n\t@cd / && nvcc -E $(CURDIR)/release.cu | tail -1\n")
    result = project.run(NVCCW, "run", "make", "-sC", project.path, cwd=project.base).succeeds()
    assert result.out == "cuda 12 gcc 11\n"
    said = project.nvccw("-E", project.path / "release.cu", cwd=project.base).said
    assert said.count("warning NW031") == 2


@pytest.mark.parametrize("pin", ["toolkit = 9.1", "compiler = gcc 3", "compiler = fast"])
def test_a_pin_that_cannot_be_met_stops_the_build(project, pin):
    project.write("nvccw.ini", pin)
    result = project.build("echo built").fails()
    assert result.out == "" and pin.split("= ")[1] in result.said


def test_an_active_root_that_overrules_a_pin_is_reported(project):
    project.nvccw("setup", "--plain", project.base / "root").succeeds()
    project.put_on_path(f"{project.base}/root/bin:{lab.toolkit('12.4').parent}")
    project.write("nvccw.ini", "toolkit = 12.4")
    assert "NW031" in project.run("nvcc", "-E", "release.cu").succeeds().said
    assert "active root" in json.loads(project.nvccw("doctor", "--json").out)["on_path"]["summary"]
    assert project.build("nvcc -E release.cu | tail -1").out == "cuda 12 gcc 12\n"


def test_a_command_whose_path_has_an_equals_sign(project):
    project.write("label=linux/build", "#!/bin/sh\necho built\n", executable=True)
    assert project.nvccw("run", "label=linux/build").succeeds().out == "built\n"
    assert project.nvccw("run", "CC=gcc").fails().out == ""


@pytest.mark.parametrize("inner", ["nvcc", "$REAL"])
def test_a_projects_own_nvcc_script_keeps_its_flags(project, inner):
    project.write("nvccw.ini", "toolkit = 13.2\n")
    project.write("tools/nvcc", f'#!/bin/sh\nexec {inner} -DWORD=kept "$@"\n', executable=True)
    project.write("w.cpp", "WORD\n")
    result = project.build("tools/nvcc -fPIC -E w.cpp", env={"REAL": lab.toolkit("13.2")})
    assert "kept" in result.succeeds().out and "NW210" in result.said and "NW0" not in result.said


def test_a_script_that_tries_each_toolkit_finds_one_that_exists(project):
    assert project.build(f"{GONE}/bin/nvcc --version 2>/dev/null || echo next").out == "next\n"


def test_gcc_keeps_its_stdout_and_the_builds_own_preload(project):
    script = '#!/bin/sh\ntest -f /proc/self/fd/1 && echo "$LD_PRELOAD"\n'
    project.write("my-gcc", script, executable=True)
    project.build("./my-gcc -DCUDA >a && LD_PRELOAD=libm.so.6 ./my-gcc >b").succeeds()
    assert (project.path / "b").read_text() == "libm.so.6\n"


def test_a_typed_interrupt_reaches_the_command_once(project):
    counter = (
        "import os, signal, time\n"
        "reader, writer = os.pipe2(os.O_NONBLOCK)\n"
        "signal.set_wakeup_fd(writer), signal.signal(signal.SIGINT, lambda *_: None)\n"
        "os.setpgid(0, 0), print(flush=True), time.sleep(2), os.write(writer, b'.')\n"
        "print(os.read(reader, 9))"
    )  # it leaves the terminal's group, so any signal that it gets is a second one
    ours, theirs = pty.openpty()
    command = "setsid", "--ctty", NVCCW, "run", sys.executable, "-c", counter
    with project.start(*command, stdin=theirs, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        os.write(ours, b"\x03")
        assert process.stdout.read() == b"b'.'\n"


def test_repeated_signals_do_not_lose_the_summary(project):
    command = NVCCW, "run", "sh", "-c", f"nvcc {REPAIRED}; echo; exec sleep 60"
    with project.start(*command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        while process.poll() is None:
            process.terminate()
        assert process.returncode == -signal.SIGTERM and b"NW210" in process.stderr.read()


@pytest.mark.parametrize(
    "command",
    [
        "{app}/configure",
        "sh ../app/configure",
        "make --directory=../app",
        "make -f../app/Makefile",
    ],
    ids=["absolute", "sh", "--directory", "-f"],
)
def test_the_pin_of_a_project_that_the_command_names_holds(project, command):
    project.write("../app/nvccw.ini", "toolkit = 10.1\n")
    project.write("../app/configure", "#!/bin/sh\n", executable=True)
    project.write("../app/Makefile", "all:\n")
    said = project.nvccw("run", *command.format(app=project.base / "app").split()).fails().said
    assert said.count("asks for CUDA 10.1") == 1


def test_an_inner_run_takes_its_own_projects_pin_unless_the_user_chose(project):
    project.write("nvccw.ini", "toolkit = 13.2\n")
    project.write("../app/nvccw.ini", "toolkit = 10.1\n")
    script = f"cd ../app && {NVCCW} run true"
    assert "asks for CUDA 10.1" in project.build(script).fails().said
    project.build(script, env={"NVCCW_TOOLKIT": "13.2"}).succeeds()
