"""Finding the real nvcc, in each layout, without ever finding nvccw."""

import shutil

import lab
import pytest
from project import NVCCW

COMPILE = ["-c", "k.cu", "-o", "k.o"]


def pose_as_nvcc(project, folder, place=shutil.copy):
    path = project.base / folder / "nvcc"
    path.parent.mkdir()
    place(NVCCW, path)
    project.put_on_path(path.parent)
    return path


def link(target, path):
    path.symlink_to(target)


def test_copies_links_and_scripts_of_nvccw_are_passed_over(project):
    real = project.recorder()
    project.put_on_path(real.parent)
    project.put_on_path(project.write("s/nvcc", f'#!/bin/sh\nexec {NVCCW} "$@"', True).parent)
    pose_as_nvcc(project, "copy")
    pose_as_nvcc(project, "link", link)
    pose_as_nvcc(project, "first")
    project.run("nvcc", *COMPILE).succeeds()
    assert project.calls[-1]["argv"] == [str(real), *COMPILE]


def test_as_nvcc_every_word_is_nvccs(project):
    project.use(project.recorder())
    project.run(pose_as_nvcc(project, "first"), "help").succeeds()
    assert project.calls[-1]["argv"][1:] == ["help"]


def test_naming_nvccw_as_the_real_nvcc_is_an_error(project):
    said = project.use(pose_as_nvcc(project, "copy")).nvccw(*COMPILE).fails().said
    assert "NVCCW_NVCC" in said and "not the real nvcc" in said


def test_a_loop_that_hides_from_the_probe_ends(project):
    body = f"os.execv({str(NVCCW)!r}, ['nvcc', *sys.argv[1:]])"
    assert "NW004" in project.use(project.recorder(body=body)).nvccw(*COMPILE).fails().said


def test_the_working_folder_is_never_searched(project):
    project.put_on_path(project.recorder().parent)
    project.write("nvcc", "#!/bin/sh\ntouch ran\n", executable=True)
    project.nvccw(*COMPILE, env={"PATH": f".::{project.env['PATH']}"}).succeeds()
    assert not (project.path / "ran").exists()


@pytest.mark.parametrize(("wish", "found"), [("", "98.1"), ("97", "97.5"), ("v97.10", "97.10")])
def test_a_toolkit_is_chosen_by_version(project, wish, found):
    project.put_on_path(project.recorder("98.1", root="a").parent)
    project.env["CUDA_HOME"] = project.recorder("97.5", root="b").parent.parent
    project.env["CUDA_PATH_V97_10"] = project.recorder("97.10", root="c").parent.parent
    assert found in project.nvccw("--version", env={"NVCCW_TOOLKIT": wish}).succeeds().out


def test_an_absent_version_is_refused_with_those_found(project):
    project.put_on_path(project.recorder("98.1").parent)
    said = project.nvccw(*COMPILE, env={"NVCCW_TOOLKIT": "97"}).fails().said
    assert "CUDA 97" in said and "found CUDA 98.1" in said


def assert_understood(project):
    """It builds, and its header was found, or the compiler would not have been replaced."""
    project.put_on_path(lab.gcc(16))
    project.env["CXX"] = lab.gcc(13) / "g++"
    assert "NW105" in project.nvccw(*COMPILE).succeeds().said


def test_a_link_to_nvcc_is_followed(project):
    (project.path / "bin").mkdir()
    link(lab.toolkit("12.4"), project.path / "bin/nvcc")
    project.put_on_path(project.path / "bin")
    assert_understood(project)


def test_a_script_like_debians(project):
    script = f'#!/bin/sh\nexec {lab.toolkit("12.4")} "$@"\n'
    project.put_on_path(project.write("usr/bin/nvcc", script, executable=True).parent)
    assert_understood(project)


def test_the_full_toolkit(project):
    project.env["CUDA_HOME"] = lab.full_toolkit().parent.parent
    assert_understood(project)


def test_nvidias_wheels(project):
    project.env["VIRTUAL_ENV"] = lab.wheels()
    assert_understood(project)
    assert "site-packages" in project.nvccw("explain", *COMPILE).out
