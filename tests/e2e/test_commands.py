"""explain, help and version."""

import re

import lab


def test_explain_creates_nothing_and_its_command_can_be_pasted(project):
    project.use("12.4", gcc=16).env.update(CXX=lab.gcc(13) / "g++", NVCC_APPEND_FLAGS="-G0")
    before = sorted(project.base.rglob("*"))
    script = project.nvccw("explain", "-c", "k.cu", "-o", "it's new/k.o").succeeds().out
    assert sorted(project.base.rglob("*")) == before
    assert all(code in script for code in ("NW103", "NW105", "NW110"))
    project.run("sh", "-c", script).succeeds()
    assert (project.path / "it's new/k.o").exists()


def test_explain_of_a_sound_command_is_that_command(project):
    lines = project.use("12.4", gcc=13).nvccw("explain", "-c", "k.cu").succeeds().out.splitlines()
    assert "no problem was found" in lines[-2] and lines[-1] == f"{project.nvcc} -c k.cu"


def test_help_knows_a_topic_by_code_and_by_name(project):
    story = project.nvccw("help", "nw105").succeeds().out
    assert "host_config.h" in story
    assert project.nvccw("help", "host-compiler").out == story
    assert "'host-compiler'" in project.nvccw("help", "hostcompiler").fails().said


def test_version_is_nvccws_and_the_flags_are_nvccs(project):
    project.use("12.4")
    assert re.fullmatch(r"nvccw \d+\.\d+\.\d+\n", project.nvccw("version").out)
    project.assert_left_alone("--version")
    project.assert_left_alone("--help")


def test_help_names_every_command(project):
    for command in "explain", "doctor", "setup", "help", "version":
        assert f"  nvccw {command} " in project.nvccw("help", command).succeeds().out
