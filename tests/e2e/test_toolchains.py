"""`nvccw install`, and the choice of a toolkit for this machine's GPU and PyTorch."""

import json
import os
import pty
import signal
import subprocess
import time

import lab
import pytest
from project import NVCCW

# Stands in for micromamba where a test must stop it half way, which the real one does not allow.
MANAGER = """#!/bin/sh
echo "$*" >>"$HOME/calls"
case $* in *--dry-run*) echo "Total download: 1MB" && exit ;; esac
mkdir -p "$4/bin" && touch "$4/bin/x-g++" "$HOME/started"
while [ -e "$HOME/hold" ]; do sleep 0.05; done
[ ! -e "$HOME/full" ] || { echo "No space left on device" >&2; exit 1; }
"""
NVIDIA_SMI = """#!/bin/sh
case $* in *compute_cap*) echo "GeForce GTX 1080, 6.1" ;; *) echo "CUDA Version: 13.0" ;; esac
"""
CURAND = """#include <curand.h>
#include <cstdio>
int main() { int version; curandGetVersion(&version); printf("%d", version / 1000); }
"""


def use_stand_in(project):
    project.put_on_path(project.write("tools/micromamba", MANAGER, executable=True).parent)
    return project.base / "home"


def installed(project):
    return [line.split()[0] for line in project.nvccw("install", "--list").out.splitlines()]


def prefixes(project):
    return list(project.base.glob("home/**/toolchains-1/prefixes/*"))


def wait_for(path):
    deadline = time.monotonic() + 60
    while not path.exists():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def follow(project, refusal):
    """Runs the `nvccw install` line that ends a refusal."""
    words = refusal.fails().said.split("run: nvccw ")[-1].split()
    return project.nvccw(*words, "--yes").succeeds()


def with_toolkits(project, *releases):
    for release in reversed(releases):
        project.put_on_path(lab.toolkit(release).parent)


def with_pascal(project):
    project.put_on_path(project.write("smi/nvidia-smi", NVIDIA_SMI, executable=True).parent)


@pytest.mark.slow
def test_each_refusal_ends_with_the_install_that_cures_it(project):
    project.use_micromamba()
    project.env["NVCCW_DATA_DIR"] = project.base / "home/my data"
    project.enter(lab.trixie())
    project.write("nvccw.ini", "toolkit = 12.4\n")
    project.write("r.cu", CURAND)
    build = "r.cu", "-lcurand", "-cudart=shared", "-Xcompiler=-flto", "-arch=sm_61", "-o", "r"
    refusal = project.nvccw(*build)
    assert refusal.said.endswith("nvccw install cuda=12.4 gcc=13") and not installed(project)
    shown = project.nvccw("install").fails()
    assert "Total download" in shown.out and "eula" in shown.out and "--yes" in shown.said
    follow(project, refusal)
    follow(project, project.nvccw(*build))
    assert installed(project) == ["cuda=12.4", "curand=12.4", "gcc=13"]
    assert "NW116" in project.nvccw(*build).succeeds().said
    assert project.run("./r").succeeds().out == "10"

    project.write("r.cpp", CURAND)
    project.write(
        "CMakeLists.txt",
        "cmake_minimum_required(VERSION 3.24)\nproject(p CXX CUDA)\nfind_package(CUDAToolkit)\n"
        "add_executable(r r.cpp k.cu)\ntarget_link_libraries(r CUDA::curand)\n",
    )
    project.write("k.cu", "__global__ void kernel() {}\n")
    project.nvccw("run", "sh", "-c", "cmake -B b && cmake --build b").succeeds()
    assert project.run("b/r").succeeds().out == "10"

    assert "nothing to install" in project.nvccw("install", "cuda", "gcc", "curand").succeeds().out
    project.nvccw("install", "--remove", "gcc", "cuda=12.4", "curand").succeeds()
    assert not installed(project) and not prefixes(project)
    assert project.nvccw(*build) == refusal


@pytest.mark.parametrize(("answer", "names"), [(b"y\n", ["gcc=8"]), (b"\n", []), (b"\x04", [])])
def test_it_asks_on_a_terminal(project, answer, names):
    use_stand_in(project)
    ours, theirs = pty.openpty()
    with project.start(NVCCW, "install", "gcc=8", stdin=theirs, stderr=theirs) as process:
        os.write(ours, answer)
    assert b"Install?" in os.read(ours, 4096)
    assert (process.returncode == 0) == bool(names) and installed(project) == names


def test_a_dry_run_writes_nothing(project):
    use_stand_in(project)
    assert "1MB" in project.nvccw("install", "--yes", "--dry-run", "gcc=8").succeeds().out
    assert not (project.base / "home/.local").exists()


def test_a_killed_or_failed_install_is_never_in_use(project):
    home = use_stand_in(project)
    (home / "hold").touch()
    with project.start(NVCCW, "install", "--yes", "gcc=8", start_new_session=True) as process:
        wait_for(home / "started")
        os.killpg(process.pid, signal.SIGKILL)
    assert prefixes(project) and not installed(project)
    (home / "hold").rename(home / "full")
    assert "No space" in project.nvccw("install", "--yes", "gcc=8").fails().err
    assert not prefixes(project)
    (home / "full").unlink()
    project.nvccw("install", "--yes", "gcc=8").succeeds()
    assert installed(project) == ["gcc=8"]


def test_two_installs_at_once_install_once(project):
    home = use_stand_in(project)
    (home / "hold").touch()
    command = NVCCW, "install", "--yes", "gcc=8"
    with project.start(*command) as first:
        wait_for(home / "started")
        with project.start(*command, stdout=subprocess.PIPE) as second:
            while b"To install" not in second.stdout.readline():
                assert second.poll() is None
            (home / "hold").unlink()
            second.communicate()
    assert first.returncode == second.returncode == 0
    assert len((home / "calls").read_text().splitlines()) == len(prefixes(project)) == 1


def test_without_a_manager_it_gives_the_distributions_command(project):
    said = project.nvccw("install", "--yes", "gcc=8").fails().said
    assert "apt install g++-8" in said and "micromamba-installation" in said


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["cuda=new"], "does not take 'cuda=new'"),
        (["cudnn"], "cublas, cufft"),
        (["cuda=10.2"], "cannot install any part of CUDA 10.2"),
        (["--remove", "../roots-1"], "does not name one install"),
    ],
)
def test_bad_names_are_errors(project, words, cause):
    home = use_stand_in(project)
    assert cause in project.nvccw("install", *words).fails().said
    assert not (home / "calls").exists()


def test_a_command_names_the_toolkit_for_this_gpu_and_run_takes_it(project):
    with_toolkits(project, "13.0", "12.9")
    with_pascal(project)
    build = "-arch=sm_61", "-Wno-deprecated-gpu-targets", "-c", "k.cu"
    setting = f"NVCCW_NVCC={lab.toolkit('12.9')}"
    assert project.nvccw(*build).fails().said.endswith(setting)
    assert project.nvccw(*build, env=dict([setting.split("=")])).succeeds().said == ""
    assert json.loads(project.nvccw("doctor", "--json").out)["gpus"][0]["fix"].endswith(setting)
    assert "nothing to install" in project.nvccw("install").succeeds().out

    said = project.nvccw("run", "nvcc", *build).succeeds().said
    assert "NW033" in said and "GTX 1080" in said and "NW20" not in said
    for named in {"CUDA_HOME": lab.toolkit("13.0").parent.parent}, {"NVCCW_TOOLKIT": "13.0"}:
        assert setting in project.nvccw("run", "nvcc", *build, env=named).fails().said


def test_run_takes_the_toolkit_of_pytorch_for_pythons_commands_alone(project):
    with_toolkits(project, "13.0", "12.4")
    version = "__version__ = '2.6.0+cu124'\ncuda: Optional[str] = '12.4'\n"
    project.write("venv/lib/python3.11/site-packages/torch/version.py", version)
    project.env["VIRTUAL_ENV"] = project.path / "venv"
    project.write("pip", "#!/bin/sh\nnvcc --version\n", executable=True)
    result = project.nvccw("run", "./pip").succeeds()
    assert "release 12.4" in result.out and "PyTorch" in result.said
    result = project.nvccw("run", "nvcc", "--version").succeeds()
    assert "release 13.0" in result.out and result.said == ""
    assert "12.4" in json.loads(project.nvccw("doctor", "--json").out)["pytorch"][0]["fix"]
