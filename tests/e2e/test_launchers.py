"""ccache and sccache behind nvccw, and in front of it."""

import json
import socket
import subprocess
import time
from contextlib import contextmanager

import lab
import pytest
from project import NVCCW, slow
from test_install import IN_KERNEL_CUBLAS

COMPILE = ["-c", "k.cu", "-o", "k.o"]


@pytest.fixture
def project(project):
    """CUDA 12.4 rejects the gcc on PATH, so every compile needs a repair."""
    project.use("12.4", gcc=14)
    project.env["NVCCW_HOST_COMPILER"] = lab.gcc(13) / "g++"
    return project


class Ccache:
    def __init__(self, project):
        self.project = project
        self.program = lab.conda("ccache", "ccache") / "bin/ccache"

    def hits(self, kind="cache", **options):
        text = self.project.run(self.program, "--print-stats", **options).succeeds().out
        counts = {name: int(count) for name, count in map(str.split, text.splitlines())}
        if kind == "remote":
            return counts["remote_storage_hit"]
        return counts["direct_cache_hit"] + counts["preprocessed_cache_hit"]


class Sccache:
    def __init__(self, project):
        self.project = project
        self.program = lab.conda("sccache", "sccache>=0.10") / "bin/sccache"

    def hits(self):
        result = self.project.run(self.program, "--show-stats", "--stats-format=json").succeeds()
        return json.loads(result.out)["stats"]["cache_hits"]["counts"].get("CUDA", 0)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def server(project, port, *argv, env=None):
    """Runs a server of the test's own on loopback."""
    with project.start(*argv, env=env, stdout=subprocess.DEVNULL) as process:
        try:
            deadline = time.monotonic() + 60
            while True:
                with socket.socket() as client:
                    if client.connect_ex(("127.0.0.1", port)) == 0:
                        break
                assert process.poll() is None and time.monotonic() < deadline
                time.sleep(0.05)
            yield
        finally:
            process.kill()


@pytest.fixture
def ccache(project):
    return Ccache(project)


@pytest.fixture
def sccache(project):
    cache = Sccache(project)
    project.env["SCCACHE_SERVER_PORT"] = port = free_port()
    foreground = {"SCCACHE_START_SERVER": 1, "SCCACHE_NO_DAEMON": 1}
    with server(project, port, cache.program, env=foreground):
        yield cache


@pytest.fixture(params=["ccache", "sccache"])
def launcher(request, project):
    cache = request.getfixturevalue(request.param)
    project.env["NVCCW_LAUNCHER"] = cache.program
    return cache


def gcc_of_object(project, *command, cwd=".", **env):
    """Compiles anew, and returns the major release of gcc that signed the object."""
    output = project.path / cwd / "k.o"
    output.unlink(missing_ok=True)
    project.run(*command, *COMPILE, cwd=cwd, env=env).succeeds()
    signature = output.read_bytes().split(b"GCC: (")[1].split(b") ")[1]
    return int(signature.split(b".")[0])


def test_a_hit_and_then_a_miss_for_another_host_compiler(project, launcher):
    project.run(launcher.program, project.nvcc, *COMPILE).fails()
    assert (gcc_of_object(project, NVCCW), launcher.hits()) == (13, 0)
    assert (gcc_of_object(project, NVCCW), launcher.hits()) == (13, 1)
    other = {"NVCCW_HOST_COMPILER": lab.gcc(11) / "g++"}
    assert (gcc_of_object(project, NVCCW, **other), launcher.hits()) == (11, 1)


@pytest.mark.slow
def test_a_repair_that_waits_for_the_error_works_through_a_launcher(project, launcher):
    project.use("13.0")
    project.write("k.cu", "int main() { return cudaThreadSynchronize(); }\n")
    project.assert_repaired("NW5", *COMPILE)
    assert "NW5" in project.nvccw(*COMPILE).succeeds().said
    assert launcher.hits() == 1


@pytest.mark.slow
def test_cublas_in_a_kernel_links_from_a_hit_as_from_a_miss(project, launcher):
    project.use("full", gcc=13).write("k.cu", IN_KERNEL_CUBLAS)
    libraries = f"-L{project.nvcc.parents[1]}/lib64", f"-L{project.nvcc.parents[1]}/lib"
    for hits in 0, 1:
        assert "NW4" in project.nvccw(*COMPILE).succeeds().said
        assert launcher.hits() == hits
        project.run("/usr/bin/g++", "k.o", *libraries, "-lcudart").succeeds()
        (project.path / "k.o").unlink()


@pytest.mark.parametrize(
    ("variable", "form"), [("NVCC_CCBIN", "{}/g++"), slow("NVCC_APPEND_FLAGS", "-ccbin {}/g++")]
)
def test_ccache_is_shown_what_nvccs_variables_hold(project, ccache, variable, form):
    """It ignores them, and would serve the first object twice."""
    project.use("12.9").env["NVCCW_LAUNCHER"] = ccache.program
    for major in 13, 11:
        assert gcc_of_object(project, NVCCW, **{variable: form.format(lab.gcc(major))}) == major


def test_two_machines_share_a_hit_through_redis(project, ccache):
    lab.packages("redis-server")
    port = free_port()
    project.env["NVCCW_LAUNCHER"] = ccache.program
    project.env["CCACHE_REMOTE_STORAGE"] = f"redis://127.0.0.1:{port}"
    project.env["CCACHE_COMPILERCHECK"] = "content"
    with server(project, port, "redis-server", "--bind", "127.0.0.1", "--port", port, "--save", ""):
        for machine, hits in ("first", 0), ("second", 1):
            project.write(f"{machine}/k.cu", (project.path / "k.cu").read_text())
            home = {"HOME": project.base / machine}
            home["HOME"].mkdir()
            assert gcc_of_object(project, NVCCW, cwd=machine, **home) == 13
            assert ccache.hits("remote", env=home) == hits
    assert (project.path / "first/k.o").read_bytes() == (project.path / "second/k.o").read_bytes()


def test_ccache_in_front_needs_the_identity(project, ccache):
    command = ccache.program, NVCCW
    other = {"NVCCW_HOST_COMPILER": lab.gcc(11) / "g++"}
    assert gcc_of_object(project, *command) == 13
    assert gcc_of_object(project, *command, **other) == 13, "the stale object that it is to cure"

    project.put_on_path(NVCCW.parent)
    project.env["CCACHE_COMPILERCHECK"] = "nvccw version --identity %compiler%"
    assert (gcc_of_object(project, *command), ccache.hits()) == (13, 1)
    assert (gcc_of_object(project, *command), ccache.hits()) == (13, 2)
    assert (gcc_of_object(project, *command, **other), ccache.hits()) == (11, 2)


@pytest.mark.slow
def test_sccache_in_front_needs_nothing(project, sccache):
    command = sccache.program, NVCCW
    other = {"NVCCW_HOST_COMPILER": lab.gcc(11) / "g++"}
    assert (gcc_of_object(project, *command), sccache.hits()) == (13, 0)
    assert (gcc_of_object(project, *command), sccache.hits()) == (13, 1)
    assert (gcc_of_object(project, *command, **other), sccache.hits()) == (11, 1)


def identity(project, *compiler, **env):
    result = project.nvccw("version", "--identity", *compiler, env=env).succeeds()
    assert not result.err
    return result.out


def test_the_identity_follows_what_changes_an_object(project):
    changes = [
        {},
        {"NVCCW_NVCC": lab.toolkit("12.9")},
        {"NVCCW_MODE": "off"},
        {"NVCCW_SKIP": "host-compiler"},
        {"NVCC_APPEND_FLAGS": "--use_fast_math"},
        {"PATH": f"{lab.gcc(11)}:{project.env['PATH']}"},
    ]
    assert len({identity(project, **change) for change in changes}) == len(changes)
    assert identity(project, NVCCW_QUIET="true") == identity(project)


def test_the_identity_of_a_roots_nvcc_names_its_toolkit(project):
    project.nvccw("setup", "root").succeeds()
    project.put_on_path(lab.toolkit("12.9").parent)
    assert str(project.nvcc) in identity(project, "root/bin/nvcc", NVCCW_NVCC=None)


def test_the_identity_of_another_compiler_does_not_depend_on_cuda(project):
    assert identity(project, "gcc") == identity(project, "gcc", NVCCW_NVCC="absent")
    assert identity(project, "gcc") != identity(project, lab.gcc(13) / "gcc")
    assert "NW001" in project.nvccw("version", "--identity", "absent").fails().said
