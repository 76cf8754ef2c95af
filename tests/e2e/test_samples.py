"""samples/, built through nvccw. `make test-gpu` checks their results."""

import lab
import pytest
from project import NVCCW

SAMPLES = lab.ROOT / "samples"
NO_GPU = {"CUDA_VISIBLE_DEVICES": ""}

BAD_ARGUMENTS = [
    ("bandwidthTest --direction=up", "expected to, from, within or all"),
    ("bandwidthTest --memory=", "expected pinned, pageable or all"),
    ("bandwidthTest --min=0", "from 1 to"),
    ("bandwidthTest --max=1.5M", "whole number"),
    ("bandwidthTest --max=99999999999G", "whole number"),
    ("bandwidthTest --min=2M --max=1M", "must not be more than --max"),
    ("bandwidthTest --factor=1", "from 2 to"),
    ("bandwidthTest --max 1M", "must follow an = sign"),
    ("bandwidthTest --fast", "'--fast': no such option"),
    ("gemm 0", "'0': expected a whole number from 1"),
    ("gemm -4", "'-4': expected a whole number from 1"),
    ("gemm 64 64", "one size, or three"),
    ("gemm --repeats=many", "'--repeats=many': expected a whole number"),
]


def assert_needs_a_gpu(project, program, *args):
    project.env["LD_LIBRARY_PATH"] = f"{project.nvcc.parent.parent}/lib"
    result = project.run(program, *args, env=NO_GPU)
    assert (result.status, result.out) == (77, "")
    assert "no GPU to run on" in result.err


def test_make_builds_samples_that_check_their_arguments(project):
    project.use("full")
    build = project.path / "build"
    make = ["make", "-C", SAMPLES, f"NVCC={NVCCW}", f"BUILD={build}", "NVCCFLAGS=-O0"]
    project.run(*make, "bandwidthTest", "gemm").succeeds()

    assert_needs_a_gpu(project, build / "bandwidthTest", "--csv", "--min=1", "--max=1G")
    assert_needs_a_gpu(project, build / "gemm", "1", "2K", "3")
    for command, cause in BAD_ARGUMENTS:
        name, *args = command.split()
        result = project.run(build / name, *args)
        assert result.status == 2 and cause in result.err, command
    for name in "bandwidthTest", "gemm":
        assert f"usage: {name}" in project.run(build / name, "--help").succeeds().out


@pytest.mark.parametrize(
    ("toolkit", "gcc", "sample"), [("full", None, "gemm"), ("12.4", 13, "bandwidthTest")]
)
def test_cmake_builds_a_sample(project, toolkit, gcc, sample):
    """12.4 has no cuBLAS here, which bandwidthTest must not need."""
    lab.packages("cmake")
    project.use(toolkit, gcc=gcc)
    options = [f"-DCMAKE_CUDA_COMPILER={NVCCW}", "-DCMAKE_BUILD_TYPE=Debug"]
    project.run("cmake", "-S", SAMPLES, "-B", "build", *options).succeeds()
    built = project.run("cmake", "--build", "build", "--verbose", "--target", sample).succeeds()
    assert str(NVCCW) in built.out
    assert_needs_a_gpu(project, project.path / "build" / sample)
