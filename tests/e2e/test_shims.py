"""A repair that needs a shim or a library still builds, whatever happens to their folders."""

import os
import shutil
import signal
import subprocess
from pathlib import Path

import lab
import pytest
from project import NVCCW

COMPILE = ["-c", "old.cu", "-o", "old.o"]


@pytest.fixture
def project(project):
    project.use("13.2", gcc=13).write("old.cu", "void wait() { cudaThreadSynchronize(); }\n")
    (project.base / "temp").mkdir()
    project.env["TMPDIR"] = project.base / "temp"
    project.cache = project.base / "home/.cache/nvccw"
    project.data = project.base / "home/.local/share/nvccw"
    return project


def headers_in(folder):
    return list(Path(folder).rglob("*.h"))


def test_a_damaged_shim_is_replaced_and_a_sound_one_keeps_its_time(project):
    project.nvccw(*COMPILE).succeeds()
    damaged, *sound = sorted(headers_in(project.data), key=lambda path: "thread" not in path.name)
    text, times = damaged.read_text(), [path.stat().st_mtime_ns for path in sound]
    damaged.write_text("#error damaged\n")
    project.nvccw(*COMPILE).succeeds()
    assert damaged.read_text() == text
    assert [path.stat().st_mtime_ns for path in sound] == times


@pytest.mark.parametrize("fault", ["read-only", "no home", "a comma", "a quote", "a link"])
def test_a_temp_folder_stands_in_for_the_data_folder(project, fault):
    project.data.mkdir(parents=True, mode=0o555 if fault == "read-only" else 0o755)
    if fault == "a link":
        (project.data / "shims-1").symlink_to(project.path)
    env = {
        "no home": {"HOME": None},
        "a comma": {"NVCCW_DATA_DIR": "a,b"},
        "a quote": {"NVCCW_DATA_DIR": "o'brien"},
    }.get(fault)
    assert "error" not in project.unprivileged(NVCCW, *COMPILE, env=env).succeeds().said
    assert headers_in(project.base / "temp") and not headers_in(project.path)


def test_a_data_folder_with_an_odd_name_is_used(project):
    project.nvccw(*COMPILE, env={"NVCCW_DATA_DIR": "é & 100%"}).succeeds()
    assert headers_in(project.path / "é & 100%")


def test_a_temp_folder_stands_in_for_one_on_a_full_disk(project):
    project.data.mkdir(parents=True)
    fill = 'mount -t tmpfs -o size=4k full "$0" && echo >"$0/all" && exec "$@"'
    on_full_disk = ["unshare", "--map-root-user", "--mount", "sh", "-c", fill, project.data]
    if project.run(*on_full_disk, "true").status != 0:
        pytest.skip("this system lets no user mount a small disk")
    assert "error" not in project.run(*on_full_disk, NVCCW, *COMPILE).succeeds().said
    assert headers_in(project.base / "temp")


BLAS = """#include <cublas_v2.h>
__global__ void kernel() { cublasHandle_t handle; cublasCreate(&handle); }
"""
# The real library takes too long to build some dozens of times. This one is whole or not.
BUILDS_AND_CHECKS = """
output = sys.argv[sys.argv.index("-o") + 1] if "-o" in sys.argv else ""
if output.endswith(".a"):
    print("half", file=open(output, "w"), flush=True)
    if "DIE" in os.environ:
        os.kill(os.getppid(), 9)
        sys.exit()
    print("whole", file=open(output, "a"), flush=True)
elif output == "program":
    folder = sys.argv[sys.argv.index("-L") + 1]
    assert open(f"{folder}/libnvccw_cublas_device.a").read().split() == ["half", "whole"]
"""
LINK = ["blas.cu", "-o", "program"]


@pytest.fixture
def blas(project):
    project.use(project.recorder("13.2", BUILDS_AND_CHECKS)).write("blas.cu", BLAS)
    return project


def library_builds(project):
    return sum(call["argv"][-1].endswith(".a") for call in project.calls)


def test_many_links_at_once_build_the_library_once(blas):
    links = [blas.start(NVCCW, *LINK, stderr=subprocess.DEVNULL) for _ in range(16)]
    assert [link.wait() for link in links] == [0] * 16
    assert library_builds(blas) == 1


def test_the_libraries_do_not_pile_up(blas):
    for number in range(100):
        blas.write(blas.cache / f"libraries/{number:016x}/lib.a", "old")
    blas.nvccw(*LINK).succeeds()
    assert len(list((blas.cache / "libraries").iterdir())) <= 33


def test_a_temp_folder_stands_in_for_a_read_only_cache(blas):
    blas.cache.mkdir(parents=True, mode=0o555)
    blas.unprivileged(NVCCW, *LINK).succeeds()
    assert list((blas.base / "temp").rglob("lib*.a"))


def test_a_library_that_was_cut_short_is_built_again(blas):
    assert blas.nvccw(*LINK, env={"DIE": "1"}).status == -signal.SIGKILL
    blas.nvccw(*LINK).succeeds()
    (library,) = blas.cache.rglob("lib*.a")
    library.write_text("half")
    blas.nvccw(*LINK).succeeds()
    assert library_builds(blas) == 3


@pytest.mark.slow
@pytest.mark.parametrize("call", ["mkdir", "flock", "rename", "unlink", "write", "clone"])
def test_a_kill_at_any_point_of_a_library_build(blas, call):
    lab.packages("strace")
    plain = lab.ROOT / "build/nvccw"
    blas.run(plain, *LINK).succeeds()
    for count in range(1, 200):
        shutil.rmtree(blas.cache / "libraries")
        kill = f"inject=/^{call}:signal=KILL:when={count}"
        if blas.run("strace", "-o", os.devnull, "-e", kill, plain, *LINK).status == 0:
            break
        blas.run(plain, *LINK).succeeds()
    assert 1 < count < 199
