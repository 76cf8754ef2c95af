"""Commands beside a repair's trigger, where the repair would do harm."""

import lab
from project import NVCCW

COMPILE = ["-c", "k.cu"]


def test_a_shared_library_is_linked_as_written(project):
    project.use("12.4", gcc=16).env["CXX"] = lab.gcc(13) / "g++"
    assert "-ccbin" not in project.nvccw("explain", "-shared", "k.o", "-o", "k.so").succeeds().out


def test_a_script_that_names_its_own_compiler(project):
    text = f'#!/bin/sh\nexec {lab.toolkit("12.4")} -ccbin {lab.gcc(13)}/g++ "$@"\n'
    project.use(project.write("bin/nvcc", text, executable=True), gcc=16)
    project.assert_left_alone(*COMPILE)
    project.assert_left_alone(*COMPILE, env={"NVCCW_MODE": "check"})


def test_a_source_in_a_pipe_is_compiled_once(project):
    line = "\"$0\" -x c++ -c <(echo 'int f() { return oops; }') '-DA=g(x,y)' -o p.o"
    assert "oops" in project.use("12.4", gcc=13).run("bash", "-c", line, NVCCW).fails().err


def test_off_gets_past_bad_settings(project):
    project.use("12.4", gcc=13).write("nvccw.ini", "mode = bogus")
    project.assert_left_alone(*COMPILE, env={"NVCCW_MODE": "off", "NVCCW_QUIET": "2"})
