"""GPU architectures. A script stands in for nvidia-smi, so that no GPU is needed."""

import re

import pytest
from lines import ORIGINS, explain, place, share_cache


@pytest.fixture
def project(project):
    project.env["CUDA_VISIBLE_DEVICES"] = ""
    project.write("m.c", "int n;\n")
    return share_cache(project.use("full", gcc=13))


def expand(flags):
    """75:sm_80 is short for -gencode=arch=compute_75,code=sm_80."""
    return re.sub(r"(\w+):", r"-gencode=arch=compute_\1,code=", flags).split()


@pytest.mark.parametrize(
    ("given", "built"),
    [
        ("-arch=sm_35", "-arch=sm_75"),
        ("--gpu-architecture compute_10", "-arch=compute_75"),
        ("-arch=sm_80 -arch=sm_72", "-arch=sm_75"),
        ("61:sm_61", "75:[sm_75,compute_75]"),
        ("20:sm_21 30:sm_30 70:compute_70", "75:[sm_75,compute_75]"),
        ("-arch=compute_35 -code=sm_35 -code=compute_35", "75:[sm_75,compute_75]"),
        ("-rdc=true 70:lto_70", "-rdc=true 75:[lto_75,compute_75]"),
        ("52:sm_52 80:sm_80", "80:sm_80"),
        ("52:[sm_52,sm_86]", "75:sm_86"),
        ("52:sm_75 75:sm_75", "75:sm_75"),
        ("60:compute_60 80:[sm_80,compute_80]", "80:[sm_80,compute_80] 75:compute_75"),
        ("70:compute_70 90a:sm_90a", "90a:sm_90a 75:compute_75"),
        ("60:sm_60 -arch=all-major", "-arch=all-major"),
        ("-arch=sm_101a", "-arch=sm_110a"),
        ("101:sm_101 110:sm_110", "110:sm_110"),
    ],
)
def test_a_line_is_retargeted(project, given, built):
    for origin in ORIGINS:
        args, env = place(project, origin, expand(given))
        plan = explain(project, "-c", "m.c", *args, env=env)
        assert sorted(plan.args) == sorted(["-c", "m.c", *expand(built)]), origin
        assert "warning NW20" in plan.reasons and not plan.env
    project.assert_repaired("NW20", *expand(given), "-c", "m.c")


@pytest.mark.parametrize(("release", "oldest"), [("12.4", 50), ("full", 75)])
def test_a_sole_removed_target_gets_code_and_ptx(project, release, oldest):
    args = [*expand("35:sm_35"), "-fatbin", "-no-compress", "k.cu"]
    assert "11.8 or earlier" in project.use(release).assert_repaired("NW204", *args).said
    fatbin = (project.path / "k.fatbin").read_bytes()
    assert f".target sm_{oldest}".encode() in fatbin and b"\x7fELF" in fatbin


@pytest.mark.parametrize("phase", ["-cubin", "-ptx"])
def test_a_single_output_keeps_a_single_target(project, phase):
    project.assert_repaired("NW204", *expand("60:sm_60 70:compute_70"), phase, "k.cu")


def test_an_overridden_arch_is_dropped_only_where_nvcc_checks_it(project):
    line = ["-arch=sm_35", "-arch=sm_80", "-c", "m.c"]
    project.assert_left_alone(*line)
    project.use("12.4").assert_repaired("NW204", *line)


def test_a_gpu_that_could_not_run_the_result_is_a_refusal(project):
    script = "#!/bin/sh\necho 'GeForce GTX 1080, 6.1'"
    project.put_on_path(project.write("bin/nvidia-smi", script, True).parent)
    result = project.nvccw("-arch=sm_61", "-c", "m.c", env={"CUDA_VISIBLE_DEVICES": None})
    assert "for this one, use CUDA 12.9" in result.fails().said


def test_a_lettered_target_loses_the_ptx_that_cannot_hold_its_instructions(project):
    project.write("k.cu", '__global__ void fence() { asm("wgmma.fence.sync.aligned;"); }')
    project.use("12.9").assert_repaired("NW206", "-arch=sm_90a", "-fatbin", "k.cu")


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("120:sm_120", "NW203.*came with CUDA 12.8.*-arch=compute_90; or use CUDA"),
        ("-arch=sm_100f", "NW203.*came with CUDA 12.9.*use CUDA"),
        ("-arch=sm_990", "NW203.*a newer toolkit"),
        ("-arch=8.6", "NW203.*builds sm_50.*sm_86"),
        ("-gencode=arch=compute_,code=sm_", "NW201.*number is missing"),
        ("native:sm_native", "NW201.*-arch=native"),
        ("-ptx 80:sm_80 86:sm_86", "NW205.*single -arch"),
        ("-cubin 80:[sm_80,compute_80]", "NW205.*single -arch"),
    ],
)
def test_a_target_without_a_repair_is_explained(project, flags, words):
    project.use("12.4").bare(*expand(flags), "k.cu").fails()
    assert re.search(words, project.nvccw(*expand(flags), "k.cu").fails().said, re.S)


@pytest.mark.parametrize("release", ["12.4", "full"])
def test_each_target_that_a_toolkit_lists_is_left_alone(project, release):
    numbers = re.findall(r"sm_(\d+)", project.use(release).bare("--list-gpu-code").out)
    every = expand(" ".join(f"{n}:sm_{n}" for n in [*numbers, "90a"]))
    project.assert_left_alone(*every, "-c", "m.c")
