"""`nvccw doctor`."""

import json
import os
import pty
import re

import lab
import pytest
from project import NVCCW

SMI = """#!/bin/sh
case $* in
*compute_cap*) echo '{gpu}' ;;
*) echo '| NVIDIA-SMI 535.1   Driver Version: 535.1   CUDA Version: {cuda}   |' ;;
esac
"""


def checkup(project, **options):
    result = project.nvccw("doctor", "--json", **options)
    found = json.loads(result.out)
    assert found["can_build"] == (result.status == 0)
    return found


def test_it_tells_which_pairs_work_and_which_would_be_chosen(project):
    found = checkup(project.use("12.4", gcc=16), env={"CXX": lab.gcc(13) / "g++"})
    pairs = [pair for pair in found["pairs"] if pair["nvcc"] == str(project.nvcc)]
    verdicts = {path: pair["supported"] for pair in pairs for path in pair["compilers"]}
    assert verdicts[str(lab.gcc(16) / "gcc")] is False
    assert verdicts[str(lab.gcc(13) / "g++")] is True
    assert re.match(r"CUDA 12.4 with gcc 13", found["chosen"]["summary"])
    assert found["trial"]["status"] == "ok" and found["can_build"]
    assert os.listdir(project.path) == ["k.cu"]


@pytest.mark.parametrize("env", [{"NVCCW_NVCC": "/absent"}, {"NVCCW_MODE": "mend"}])
def test_a_machine_that_cannot_build_gets_a_fix_and_a_failing_status(project, env):
    text = project.use("12.4", gcc=13).nvccw("doctor", env=env).fails().out
    assert next(iter(env.values())) in text and "fix: " in text


def test_the_trial_finds_what_no_probe_does(project):
    nvcc = project.recorder(body="sys.exit('sh: 1: cicc: not found')")
    assert checkup(project.use(nvcc))["trial"]["status"] == "error"


def test_a_gpu_and_a_driver_that_the_toolkit_has_left_behind(project):
    smi = project.write(
        "bin/nvidia-smi", SMI.format(gpu="GeForce GTX 1080, 6.1", cuda="12.2"), True
    )
    project.use("full").put_on_path(smi.parent)
    found = checkup(project)
    assert found["can_build"]
    assert found["driver"]["status"] == "warning" and "install cuda=12.2" in found["driver"]["fix"]
    assert found["gpus"][0]["architecture"] == "sm_61" and "cuda=12.2" in found["gpus"][0]["fix"]


def test_settings_show_their_origin_and_stay_text(project):
    odd = 'é "a" \\ $b %c & d'
    file = project.write("nvccw.ini", f"\ncache_dir = {project.base}/{odd}\n")
    found = checkup(project.use("12.4", gcc=13))
    (setting,) = [each for each in found["settings"] if each["name"] == "cache_dir"]
    assert (setting["value"], setting["origin"]) == (f"{project.base}/{odd}", f"{file}:2")


def test_it_knows_whether_nvccw_is_ahead_on_path(project):
    project.use("12.4", gcc=13).put_on_path(project.nvcc.parent)
    assert checkup(project)["on_path"]["status"] == "warning"
    (project.path / "nvcc").symlink_to(NVCCW)
    project.put_on_path(project.path)
    assert checkup(project)["on_path"]["status"] == "ok"


@pytest.mark.parametrize("env, has_colour", [({}, True), ({"NO_COLOR": "1"}, False)])
def test_colour_on_a_terminal(project, env, has_colour):
    ours, theirs = pty.openpty()
    with project.start(NVCCW, "doctor", env=env | {"NVCCW_NVCC": "/absent"}, stdout=theirs):
        text = os.read(ours, 200)
        while b"Builds" not in text:
            text += os.read(ours, 65536)
    assert (b"\033[" in text) == has_colour


def test_the_manual_lists_every_field(project):
    smi = project.write("bin/nvidia-smi", SMI.format(gpu="NVIDIA H100, 9.0", cuda="13.0"), True)
    project.use("12.4", gcc=13).put_on_path(smi.parent)
    project.write("nvccw.ini", "moed = off")
    page = (lab.ROOT / "docs/doctor.md").read_text()
    for member, value in checkup(project).items():
        assert f"`{member}`" in page
        for finding in value if isinstance(value, list) else [value] * isinstance(value, dict):
            assert [field for field in finding if f"`{field}`" not in page] == []
