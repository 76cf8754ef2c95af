"""Settings: where they come from, and files as people save them."""

import json
import os

import lab
import pytest

ODD_FOLDER = "cuda; #1 é " + "/".join(["long" * 20] * 4)


@pytest.fixture
def project(project):
    project.env["CUDA_HOME"] = project.recorder("90.0").parent.parent
    return project


def release(project, **options):
    result = project.nvccw("--version", **options).succeeds()
    return result.out.split("release ")[1].split(",")[0], result.said


def test_the_stronger_source_wins(project):
    user, outer, inner, variable = (project.recorder(f"9{i}.0", root=str(i)) for i in (1, 2, 3, 4))
    (project.path / "src").mkdir()
    assert release(project, cwd="src") == ("90.0", "")
    project.write(project.base / "home/.config/nvccw/nvccw.ini", f"nvcc = {user}")
    assert release(project, cwd="src") == ("91.0", "")
    project.write("nvccw.ini", f"nvcc = {outer}")
    assert release(project, cwd="src") == ("92.0", "")
    project.write("src/nvccw.ini", f"nvcc = {inner}")
    assert release(project, cwd="src") == ("93.0", "")
    assert release(project, cwd="src", env={"NVCCW_NVCC": variable}) == ("94.0", "")


def test_an_empty_value_gives_the_default_back(project):
    def settings():
        found = json.loads(project.nvccw("doctor", "--json").out)["settings"]
        return {setting["name"]: setting["value"] for setting in found}

    defaults = settings()
    assert defaults["mode"] == "repair" and {"cache_dir", "data_dir"} <= set(defaults)
    weaker = "mode = off\ncache_dir = a\ndata_dir = b\nskip = comma\nquiet = true\n"
    project.write(project.base / "home/.config/nvccw/nvccw.ini", weaker)
    project.write("nvccw.ini", "mode =\ncache_dir = ''\ndata_dir =\nskip =\nquiet = ; none\n")
    assert settings() == defaults


def test_a_relative_path_starts_from_its_file(project):
    project.recorder("91.0", root="project/cuda")
    project.write("nvccw.ini", "nvcc = ./cuda")
    assert release(project, cwd="cuda/bin") == ("91.0", "")


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff[nvccw]\r\nnvcc = {}\r\n",
        "\ufeffnvcc={}",
        "[NVCCW]\rNvcc = {}\r",
        'quiet = no\n   nvcc\t=\t"{}"  ; why\n',
        "nvcc = '{}' # why\n",
        "; " + "x" * 500 + "\nnvcc = {}   \n",
    ],
)
def test_a_file_as_people_save_it_is_read_whole(project, text):
    project.write("nvccw.ini", text.format(project.recorder("91.0", root=ODD_FOLDER)))
    assert release(project) == ("91.0", "")


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        ("\nmode = fix\n", "nvccw.ini:2: 'fix' is not a mode"),
        ("mode =\u00a0off", "'<no-break space>off' is not a mode"),
        ("quiet = perhaps", "nvccw.ini:1: 'perhaps' is not true or false"),
        ("toolkit = latest", "'latest' is not a CUDA release"),
        ("mode = off\njust words\n", "nvccw.ini:2: expected 'key = value'"),
        ("mode = off".encode("utf-16"), "UTF-16"),
        ("#" * (2 << 20), "limit of 1024 KiB"),
    ],
    ids=range(7),
)
def test_a_bad_setting_stops_the_build_with_its_place(project, contents, cause):
    project.write("nvccw.ini", contents)
    assert cause in project.nvccw("--version").fails().said


def test_an_unknown_key_or_rule_is_a_warning_with_the_nearest(project):
    project.write("nvccw.ini", "hostcompiler = g++\nskip = temp-foldr\n")
    said = release(project)[1]
    assert "nvccw.ini:1: unknown key 'hostcompiler'; did you mean 'host_compiler'?" in said
    assert "nvccw.ini:2: there is no rule 'temp-foldr'; did you mean 'temp-folder'?" in said


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file to another user")
def test_another_users_file_is_not_obeyed(project):
    os.chown(project.write("nvccw.ini", f"nvcc = {project.recorder('91.0', root='x')}"), 4242, -1)
    found, said = release(project)
    assert found == "90.0" and "belongs to another user" in said


def test_quiet_leaves_out_notes(project):
    assert "NW103" in project.nvccw("-G0", "-c", "k.cu").said
    assert project.nvccw("-G0", "-c", "k.cu", env={"NVCCW_QUIET": "yes"}).succeeds().said == ""


def test_the_user_can_overlay_the_release_table(project):
    project.write(project.base / "home/.config/nvccw/toolkits.ini", "[90.0]\ndebug_digit = 1\n")
    project.nvccw("-G", "-c", "k.cu").succeeds()
    assert "-G0" in project.calls[-1]["argv"]


def test_the_annotated_file_has_every_key_and_changes_nothing(project):
    text = (lab.ROOT / "config/nvccw.ini").read_text()
    project.write("nvccw.ini", text)
    assert release(project) == ("90.0", "")
    manual = (lab.ROOT / "docs/settings.md").read_text()
    variables = [line.split()[0] for line in project.nvccw("help").out.splitlines() if line.strip()]
    variables = [name for name in variables if name.startswith("NVCCW_")]
    assert "NVCCW_MODE" in variables
    for name in variables:
        assert f";{name.removeprefix('NVCCW_').lower()} = " in text and name in manual


def test_braces_a_folder_for_a_compiler_and_a_repeated_key(project):
    project.use("12.4", gcc=16).env["GCC"] = lab.gcc(13)
    project.write("nvccw.ini", "host_compiler = ${GCC}\nskip = comma\nskip = host-flag")
    result = project.nvccw("explain", "-c", "k.cu")
    assert f"-ccbin {lab.gcc(13)}/g++" in result.out
    assert "nvccw.ini:3: 'skip' replaces" in result.said
