"""Choosing the host compiler, and refusing a pairing, on real toolkits and compilers."""

import re
import shutil

import lab
import pytest

COMPILE = ["-c", "k.cu", "-o", "k.o"]


def chosen(project, *args, **options):
    """The -ccbin of the command that would run."""
    command = project.nvccw("explain", *args, **options).succeeds().out.splitlines()[-1]
    return re.findall(r"-ccbin[ =](\S+)", command)


def patched_toolkit(project, old, new):
    """CUDA 12.4, with its header edited."""
    real = lab.toolkit("12.4").parent.parent
    root = project.base / "patched"
    project.run("cp", "-as", real, root).succeeds()
    (header,) = root.glob("targets/*/include/crt/host_config.h")
    text = header.read_text()
    assert old in text
    header.unlink()
    header.write_text(text.replace(old, new))
    return root / "bin/nvcc"


def check_pair(project, toolkit, gcc):
    project.use(toolkit, gcc=gcc).env["CXX"] = lab.gcc(11) / "g++"
    bare = project.bare(*COMPILE)
    checked = project.nvccw(*COMPILE, env={"NVCCW_MODE": "check"})
    assert (checked.status == 0) == (bare.status == 0)
    if bare.status:
        assert "NW105" in checked.said and "#error" not in checked.err
        assert "NW105" in project.nvccw(*COMPILE).succeeds().said
    else:
        assert checked == bare


@pytest.mark.parametrize("gcc", [13, 14, 16])
@pytest.mark.parametrize("toolkit", ["12.4", "13.2"])
def test_check_mode_agrees_with_nvcc_and_repair_mode_builds(project, toolkit, gcc):
    check_pair(project, toolkit, gcc)


@pytest.mark.slow
@pytest.mark.parametrize("gcc", [9, 11, 12, 13, 14, 15, 16])
@pytest.mark.parametrize("toolkit", ["12.0", "12.4", "12.9", "13.0", "13.2"])
def test_every_pair(project, toolkit, gcc):
    check_pair(project, toolkit, gcc)


@pytest.mark.parametrize(
    ("args", "variable", "origin"),
    [
        (["-ccbin", "{}"], None, "the command line"),
        (["-optf", "flags.rsp"], None, "flags.rsp"),
        ([], "NVCC_PREPEND_FLAGS", "NVCC_PREPEND_FLAGS"),
        (["-ccbin", "g++"], "NVCC_APPEND_FLAGS", "NVCC_APPEND_FLAGS"),
        ([], "NVCC_CCBIN", "NVCC_CCBIN"),
    ],
)
def test_an_unsupported_ccbin_is_replaced_wherever_it_stands(project, args, variable, origin):
    bad = lab.gcc(16) / "g++"
    project.use("12.9", gcc=13).write("flags.rsp", f'--compiler-bindir "{bad}"')
    env = {variable: bad if variable == "NVCC_CCBIN" else f"-ccbin={bad}"} if variable else {}
    result = project.assert_repaired("NW105", *(a.format(bad) for a in args), *COMPILE, env=env)
    assert origin in result.said
    assert "redefinition" not in result.err


def test_the_users_preferences_come_first_in_order(project):
    project.use("12.4", gcc=16)
    old, middle, new = (str(lab.gcc(major) / "g++") for major in (9, 11, 13))
    env = {"CXX": f"ccache {old} -m64"}
    assert chosen(project, *COMPILE, env=env) == [old]
    env["CUDAHOSTCXX"] = middle
    assert chosen(project, *COMPILE, env=env) == [middle]
    env["NVCCW_HOST_COMPILER"] = new
    assert chosen(project, *COMPILE, env=env) == [new]


def test_a_preference_does_not_displace_a_compiler_that_works(project):
    assert chosen(project.use("12.4", gcc=13), *COMPILE, env={"CXX": lab.gcc(11) / "g++"}) == []


def test_the_replacement_knows_the_dialect(project):
    project.use("12.4", gcc=16).env.update(CUDAHOSTCXX=lab.gcc(9) / "g++", CXX=lab.gcc(11) / "g++")
    assert chosen(project, "-std=c++17", *COMPILE) == [str(lab.gcc(9) / "g++")]
    assert chosen(project, "-std=c++20", *COMPILE) == [str(lab.gcc(11) / "g++")]


def test_compiles_and_probes_get_one_choice_and_still_link(project):
    project.use("12.4", gcc=16).env["CXX"] = lab.gcc(13) / "g++"
    for line in COMPILE, ["--keep", "-v", "k.cu"]:
        assert chosen(project, *line) == [str(lab.gcc(13) / "g++")]
    project.nvccw(*COMPILE).succeeds()
    assert project.nvccw("k.o", "-o", "app").succeeds().said == ""
    project.run("./app").succeeds()


def test_a_refusal_says_all_that_the_user_needs(project):
    project.use(patched_toolkit(project, "__GNUC__ > 13", "__GNUC__ > 5"))
    header = next(project.base.glob("patched/targets/*/include/crt/host_config.h"))
    header.write_text(header.read_text().replace("__clang_major__ >= 18", "__clang_major__ >= 4"))
    project.put_on_path(lab.gcc(11))
    result = project.nvccw("-ccbin", lab.gcc(13) / "g++", *COMPILE).fails()
    assert result.said == result.err.strip(), "nvcc must not have started"
    for part in "error NW105", "12.4", "gcc 13", "-ccbin", "up to 5", "gcc 11", "install g++-5":
        assert part in result.said


def test_a_patched_header_is_believed(project):
    project.use(patched_toolkit(project, "__GNUC__ > 13", "__GNUC__ > 99"), gcc=16)
    assert chosen(project, *COMPILE) == []


def test_a_cross_compiler_is_never_traded_for_a_native_one(project):
    lab.packages("g++-aarch64-linux-gnu")
    project.use(patched_toolkit(project, "__GNUC__ > 13", "__GNUC__ > 9"), gcc=9)
    said = project.nvccw("-ccbin", "aarch64-linux-gnu-g++", *COMPILE).fails().said
    assert "builds for x86_64" in said and "install g++-9-aarch64-linux-gnu" in said


@pytest.mark.parametrize(
    "args", [["--version"], ["-c", "h.cpp"], ["h.cpp", "-o", "app"], ["--dryrun", "-c", "h.cpp"]]
)
def test_what_never_meets_the_check_is_not_refused(project, args):
    project.use("12.4", gcc=16).write("h.cpp", "int main() {}\n")
    assert project.nvccw(*args, env={"NVCCW_MODE": "check"}).succeeds().said == ""


def test_the_override_is_honoured(project):
    assert chosen(project.use("12.4", gcc=16), "-allow-unsupported-compiler", *COMPILE) == []


def test_a_rule_can_be_skipped(project):
    assert chosen(project.use("12.4", gcc=16), *COMPILE, env={"NVCCW_SKIP": "host-compiler"}) == []


def test_a_missing_ccbin_is_refused_with_what_is_installed(project):
    said = project.use("12.4", gcc=13).nvccw("-ccbin", "gone/g++", *COMPILE).fails().said
    assert "gone/g++" in said and "gcc 13" in said


def test_a_compiler_upgraded_in_place_is_noticed(project):
    project.use("12.4", gcc=13)
    link = project.path / "g++"
    for major, expected in (13, []), (16, ["NW105"]), (13, []):
        link.unlink(missing_ok=True)
        link.symlink_to(lab.gcc(major) / "g++")
        out = project.nvccw("explain", "-ccbin", link, *COMPILE).out
        assert re.findall("NW105", out) == expected


def test_a_compiler_upgraded_behind_a_script_is_noticed(project):
    project.use("12.4", gcc=13)
    project.write("cc", '#!/bin/sh\nexec "$(cat behind)" "$@"\n', executable=True)
    project.write("behind", str(lab.gcc(13) / "g++"))
    project.assert_left_alone("-ccbin", "./cc", *COMPILE)
    project.write("behind", str(lab.gcc(16) / "g++"))
    project.assert_repaired("NW105", "-ccbin", "./cc", *COMPILE)


def test_the_object_is_byte_for_byte_nvccs_own(project):
    project.use("13.2", gcc=13)

    def build(compiler):
        shutil.rmtree(project.path / "kept", ignore_errors=True)
        (project.path / "kept").mkdir()
        (project.path / "k.o").unlink(missing_ok=True)
        compiler("-g", "-G", "--keep", "--keep-dir", "kept", *COMPILE).succeeds()
        return (project.path / "k.o").read_bytes()

    assert build(project.bare) == build(project.bare), "the control: nvcc repeats itself"
    assert build(project.bare) == build(project.nvccw)
