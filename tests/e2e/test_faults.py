"""Nothing that befalls nvccw's own cache, probes or streams fails a build that nvcc would pass."""

import os
import resource
import shutil
import signal
import subprocess
import time
from pathlib import Path
from subprocess import PIPE

import lab
import pytest
from project import NVCCW

COMPILE = ["-c", "k.cu", "-o", "k.o"]
PLAIN_NVCCW = lab.ROOT / "build/nvccw"  # the sanitizers cannot run under a cap on memory


@pytest.fixture
def project(project):
    """A recording nvcc with CUDA 12.4's headers, and a default gcc that must be replaced."""
    project.use(project.recorder(), gcc=16).env["CXX"] = lab.gcc(13) / "g++"
    (project.base / "toolkit/targets").symlink_to(lab.toolkit("12.4").parent.parent / "targets")
    project.cache = project.base / "home/.cache/nvccw"
    return project


def assert_builds(project, *prefix, **options):
    result = project.unprivileged(*prefix, NVCCW, *COMPILE, **options).succeeds()
    assert project.calls[-1]["argv"][1:] == [*COMPILE, "-ccbin", str(lab.gcc(13) / "g++")]
    assert len(result.err.splitlines()) == 1, result.err


def files_in(folder):
    return [path for path in folder.rglob("*") if path.is_file()]


def is_alive(pid):
    status = Path(f"/proc/{pid}/stat")
    return status.exists() and ") Z " not in status.read_text()


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_a_warm_call_starts_no_process_but_nvcc(project):
    lab.packages("strace")
    assert_builds(project)
    project.run("strace", "-fo", "trace", "-e", "execve", PLAIN_NVCCW, *COMPILE).succeeds()
    lines = (project.path / "trace").read_text().splitlines()
    started = [line.split('"')[1] for line in lines if "execve(" in line]
    assert started == [str(PLAIN_NVCCW), str(project.nvcc)]


def test_64_cold_calls_at_once_all_succeed_and_probe_once(project):
    calls = [project.start(NVCCW, *COMPILE, stderr=subprocess.DEVNULL) for _ in range(64)]
    assert [call.wait() for call in calls] == [0] * 64
    assert [call["argv"][1] for call in project.calls].count("--version") == 1


@pytest.mark.parametrize(
    "call", ["mkdir", "flock", "rename", pytest.param("write", marks=pytest.mark.slow)]
)
def test_a_kill_at_any_point_of_a_cache_write(project, call):
    lab.packages("strace")
    for count in range(1, 200):
        shutil.rmtree(project.cache, ignore_errors=True)
        kill = f"inject=/^{call}:signal=KILL:when={count}"
        if project.run("strace", "-o", os.devnull, "-e", kill, PLAIN_NVCCW, *COMPILE).status == 0:
            break
        project.run(PLAIN_NVCCW, *COMPILE).succeeds()
        assert "-ccbin" in project.calls[-1]["argv"]
    assert 1 < count < 199


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: b"",
        lambda text: text[: len(text) // 2],
        lambda text: text.replace(b"-#define", b"+#define").replace(b"12.4", b"99.9"),
        lambda text: bytes(len(text)),
    ],
    ids=["emptied", "cut", "edited", "zeroed"],
)
def test_a_damaged_cache(project, damage):
    assert_builds(project)
    for path in files_in(project.cache):
        path.write_bytes(damage(path.read_bytes()))
    assert_builds(project)


def test_folders_and_pipes_in_place_of_entries(project):
    assert_builds(project)
    for path, make in zip(
        sorted(files_in(project.cache)), [os.mkdir, os.mkfifo] * 99, strict=False
    ):
        path.unlink()
        make(path)
    assert_builds(project)


def test_a_read_only_cache(project):
    project.cache.mkdir(mode=0o555, parents=True)
    assert_builds(project)


def test_a_file_in_place_of_the_cache(project):
    assert_builds(project, env={"NVCCW_CACHE_DIR": "k.cu"})


def test_no_home(project):
    assert_builds(project, env={"HOME": None})


def test_a_full_cache(project):
    def limit_files():  # room for the recorder's log, but not for a compiler's answer
        resource.setrlimit(resource.RLIMIT_FSIZE, (8192, 8192))

    assert_builds(project, preexec_fn=limit_files)
    assert not list(project.cache.rglob("*.tmp"))


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a folder to another user")
def test_another_users_cache_is_neither_read_nor_written(project):
    assert_builds(project)
    os.chown(project.cache, 4242, -1)
    before = {path: path.stat().st_ino for path in files_in(project.cache)}
    assert_builds(project)
    assert [call["argv"][1] for call in project.calls].count("--version") == 2
    assert {path: path.stat().st_ino for path in files_in(project.cache)} == before


def test_the_cache_does_not_grow_without_bound(project):
    for number in range(2500):
        project.write(project.cache / f"probes/{number:016x}", "old")
    users = project.write(project.cache / "probes/notes.txt", "not ours")
    os.utime(users, (0, 0))
    assert_builds(project)
    assert len(files_in(project.cache)) < 1100 and users.exists()


def test_a_toolkit_upgraded_in_place_is_noticed(project):
    before = project.nvcc.stat()
    assert "CUDA 12.4" in project.nvccw("explain", *COMPILE).out
    assert_builds(project)
    project.recorder("12.5")
    os.utime(project.nvcc, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert "CUDA 12.5" in project.nvccw("explain", *COMPILE).out


def hanging_compiler(project):
    script = "#!/bin/sh\nsleep 600 &\necho $$ $! >pids.new && mv pids.new pids\nwait\n"
    return project.write("hangs", script, executable=True)


def assert_nothing_is_left(project):
    pids = (project.path / "pids").read_text().split()
    wait_until(lambda: not any(map(is_alive, pids)))
    assert not list(project.base.rglob("*.tmp"))


def test_a_probe_that_hangs_is_ended_and_nvcc_decides(project):
    project.nvccw("-ccbin", hanging_compiler(project), *COMPILE).succeeds()
    assert_nothing_is_left(project)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_during_a_probe(project, number):
    process = project.start(NVCCW, "-ccbin", hanging_compiler(project), *COMPILE)
    wait_until((project.path / "pids").exists)
    process.send_signal(number)
    assert process.wait(60) == -number
    assert_nothing_is_left(project)


@pytest.mark.parametrize("stream", [1, 2])
def test_a_reader_that_leaves_ends_nvcc_as_it_would_alone(project, stream):
    project.recorder(
        body=f"""import signal
signal.signal(signal.SIGPIPE, signal.SIG_DFL)
print(os.getpid(), file=open("pids", "w"), flush=True)
while True: os.write({stream}, b"more\\n")"""
    )
    with project.start(NVCCW, *COMPILE, stdout=PIPE, stderr=PIPE) as process:
        (process.stdout if stream == 1 else process.stderr).close()
        assert process.wait(60) == -signal.SIGPIPE
    assert_nothing_is_left(project)


def test_closed_streams(project):
    project.run("sh", "-c", '"$@" <&- >&- 2>&-', "sh", NVCCW, *COMPILE).succeeds()
    assert_builds(project)


def test_a_retry_that_fails_shows_the_users_error_and_leaves_nothing(project):
    project.use("12.9", gcc=9).write("k.cu", "template <class T> concept C = true;\nint x = typo;")
    (project.base / "temp").mkdir()
    result = project.nvccw("-std=c++20", *COMPILE, env={"TMPDIR": project.base / "temp"}).fails()
    assert "NW107" in result.said and result.err.count('"typo" is undefined') == 1
    assert "concept" not in result.err
    assert not files_in(project.base / "temp") and files_in(project.path) == [project.path / "k.cu"]


def capped(project, *args, mebibytes):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (mebibytes << 20, mebibytes << 20))
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))

    return project.run(PLAIN_NVCCW, "explain", *args, *COMPILE, preexec_fn=cap)


def test_options_files_in_a_circle_are_named(project):
    project.write("a", "-optf b")
    project.write("b", "-optf a")
    assert "in a circle" in capped(project, "-optf", "a", mebibytes=64).fails().said


def test_options_files_that_multiply_are_left_to_nvcc(project):
    for depth in range(14):
        project.write(f"f{depth}", f"-optf f{depth + 1} " * 50)
    project.write("f14", "-DX")
    assert "too many files" in capped(project, "-optf", "f0", mebibytes=128).succeeds().out


def test_an_options_file_over_the_limit_is_left_to_nvcc(project):
    with open(project.path / "huge", "wb") as file:
        file.truncate(8 << 30)
    assert "over the limit" in capped(project, "-optf", "huge", mebibytes=64).succeeds().out


def test_the_worst_options_file_within_the_limit(project):
    project.write("dense", "-g " * ((4 << 20) // 3))
    assert "NW105" in capped(project, "-optf", "dense", mebibytes=1024).succeeds().out
    twice = capped(project, "-optf", "dense,dense", mebibytes=1024).succeeds().out
    assert "together are over the limit" in twice
