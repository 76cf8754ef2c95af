"""A repair that needs a shim still builds when the cache cannot hold it."""

from pathlib import Path

import pytest
from project import NVCCW

COMPILE = ["-c", "old.cu", "-o", "old.o"]


@pytest.fixture
def project(project):
    project.use("13.2", gcc=13).write("old.cu", "void wait() { cudaThreadSynchronize(); }\n")
    (project.base / "temp").mkdir()
    project.env["TMPDIR"] = project.base / "temp"
    project.cache = project.base / "home/.cache/nvccw"
    return project


def headers_in(folder):
    return list(Path(folder).rglob("*.h"))


def test_a_damaged_shim_mends_itself_and_a_sound_one_keeps_its_time(project):
    project.nvccw(*COMPILE).succeeds()
    damaged, *sound = sorted(headers_in(project.cache), key=lambda path: "thread" not in path.name)
    text, times = damaged.read_text(), [path.stat().st_mtime_ns for path in sound]
    damaged.write_text("#error damaged\n")
    project.nvccw(*COMPILE).succeeds()
    assert damaged.read_text() == text
    assert [path.stat().st_mtime_ns for path in sound] == times


@pytest.mark.parametrize("fault", ["read-only", "no home", "a comma", "a link"])
def test_a_temp_folder_stands_in_for_the_cache(project, fault):
    project.cache.mkdir(parents=True, mode=0o555 if fault == "read-only" else 0o755)
    if fault == "a link":
        (project.cache / "store").symlink_to(project.path)
    env = {"no home": {"HOME": None}, "a comma": {"NVCCW_CACHE_DIR": "a,b"}}.get(fault)
    assert "error" not in project.unprivileged(NVCCW, *COMPILE, env=env).succeeds().said
    assert headers_in(project.base / "temp") and not headers_in(project.path)


def test_a_cache_with_an_odd_name_is_used(project):
    project.nvccw(*COMPILE, env={"NVCCW_CACHE_DIR": "é & 100%"}).succeeds()
    assert headers_in(project.path / "é & 100%")


def test_the_store_does_not_grow_without_bound(project):
    for number in range(100):
        project.write(project.cache / f"store/{number:016x}/lib.a", "old")
    project.nvccw(*COMPILE).succeeds()
    assert len(list((project.cache / "store").iterdir())) <= 33
