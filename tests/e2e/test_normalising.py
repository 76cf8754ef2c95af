"""-ccbin's spellings, output and temp folders, and -G0."""

import lab
import pytest
from project import NVCCW

COMPILE = ["-c", "k.cu", "-o", "k.o"]


@pytest.fixture
def project(project):
    return project.use("12.9", gcc=13)


@pytest.mark.parametrize("spelling", ['"{}/g++"', "'{}'", "{}/g++/", " {}/g++ ", "~/cc/g++"])
def test_a_ccbin_that_nvcc_cannot_follow_is_respelled(project, spelling):
    (project.base / "home/cc").symlink_to(lab.gcc(13))
    project.assert_repaired("NW104", "-ccbin", spelling.format(lab.gcc(13)), *COMPILE)


@pytest.mark.parametrize("spelling", ["{}/g++", "{}", "{}/", "g++"])
def test_a_ccbin_that_nvcc_follows_is_kept(project, spelling):
    project.assert_left_alone("-ccbin", spelling.format(lab.gcc(13)), *COMPILE)


@pytest.mark.parametrize(
    ("args", "env"),
    [
        (["-ccbin="], {}),
        (["-ccbin", ""], {}),
        (["-ccbin"], {}),
        ([], {"NVCC_CCBIN": ""}),
        ([], {"NVCC_PREPEND_FLAGS": "--compiler-bindir="}),
    ],
)
def test_an_empty_ccbin_is_dropped(project, args, env):
    project.assert_repaired("NW102", *args, *COMPILE, env=env)
    assert (project.path / "k.o").exists()


@pytest.mark.parametrize(
    ("args", "made"),
    [
        (["-o", "obj/é x/k.o"], "obj/é x/k.o"),
        (["-odir", "obj"], "obj/k.o"),
        (["-MD", "-MF", "dep/k.d"], "dep/k.d"),
        (["--keep", "--keep-dir", "mid/x64"], "mid/x64/k.ptx"),
    ],
)
def test_a_missing_folder_is_created(project, args, made):
    project.assert_repaired("NW110", "-c", "k.cu", *args)
    assert (project.path / made).exists()


def test_a_folder_that_nvcc_would_not_use_is_not_created(project):
    project.assert_left_alone("--keep-dir", "mid", "-odir", "obj", *COMPILE)
    assert sorted(path.name for path in project.path.iterdir()) == ["k.cu", "k.o"]


@pytest.mark.parametrize("output", ["locked/k.o", "locked/deeper/k.o"])
def test_an_unwritable_folder_is_named(project, output):
    (project.path / "locked").mkdir(mode=0o555)
    said = project.unprivileged(NVCCW, "-c", "k.cu", "-o", output).fails().said
    assert f"{project.path}/locked is not writable" in said


def test_a_file_in_a_folders_place_is_named(project):
    assert "k.cu is not a folder" in project.nvccw("-c", "k.cu", "-o", "k.cu/k.o").fails().said


@pytest.mark.parametrize("temp", ["gone", "a,b", "k.cu", "/tmp:/var/tmp"])
def test_an_unusable_temp_folder_is_replaced(project, temp):
    (project.path / "a,b").mkdir()
    project.assert_repaired("NW111", *COMPILE, env={"TMPDIR": temp})


def test_an_odd_but_usable_temp_folder_is_kept(project):
    (project.path / "tëmp 目录").mkdir()
    project.assert_left_alone(*COMPILE, env={"TMPDIR": "tëmp 目录"})


@pytest.mark.parametrize(
    ("args", "env"),
    [(["-G0"], {}), (["-G1"], {}), (["-optf", "f"], {}), ([], {"NVCC_APPEND_FLAGS": "-G0"})],
)
def test_g0_turns_device_debugging_on(project, args, env):
    project.write("f", "-G0")
    project.write("k.cu", "#ifndef __CUDACC_DEBUG__\n#error no debugging\n#endif\n")
    project.assert_repaired("NW103", *args, *COMPILE, env=env)


def test_an_options_file_with_a_byte_order_mark_is_read(project):
    project.write("f", "\ufeff-DFROM_FILE\r\n")
    project.write("k.cu", "#ifndef FROM_FILE\n#error lost\n#endif\n")
    project.assert_repaired("NW101", "-optf", "f", *COMPILE)


@pytest.mark.parametrize(
    "code, words, variable",
    [
        ("NW221", "-c k.cu -Xcudafe --diag_suppress=177,550", ""),
        ("NW217", "-c k.cu -std=c99 -Werror", ""),
        ("NW217", "-c f.c -std=gnu++17 -Werror", ""),
        ("NW110", "-c k.cu -time absent/t.csv", ""),
        ("NW112", "-c k.cu -o objects/", ""),
        ("NW101", "-c k.cu", '-std="c++17" -arch="sm_80" --keep --keep-dir "k d"'),
        ("NW101", "-c f.c -include q.h", '-iquote "in c"'),
    ],
)
def test_less_common_spellings(project, code, words, variable):
    project.use("12.4", gcc=13).write("f.c", "int f;"), project.write("in c/q.h", "")
    project.assert_repaired(code, *words.split(), env={"NVCC_APPEND_FLAGS": variable})


@pytest.mark.parametrize(
    "text, cause", [("# my flags\n-O2", "comments"), ("-Xcompiler '-O2 -g'", "single quotes")]
)
def test_a_shells_habits_in_an_options_file_are_named(project, text, cause):
    project.use("12.4", gcc=13).write("flags", text)
    project.bare("-c", "k.cu", "-optf", "flags").fails()
    assert f"{cause} in flags" in project.nvccw("-c", "k.cu", "-optf", "flags").fails().said


def test_a_temp_folder_that_a_shell_would_expand(project):
    env = {"TMPDIR": project.use("12.4", gcc=13).write("tm$p/file", "").parent}
    project.bare("-c", "k.cu", env=env).fails()
    project.nvccw("-c", "k.cu", env=env).succeeds()


def test_a_repair_in_a_file_too_large_for_a_command_line(project):
    folders = [f"-L/some/folder/that/is/absent/{n}" for n in range(70000)]
    project.use("12.4", gcc=13).write("flags", "\n".join([*folders, "-fPIC"]))
    project.write("f.c", "int f;")
    project.assert_repaired("NW210", "-c", "f.c", "-optf", "flags")
