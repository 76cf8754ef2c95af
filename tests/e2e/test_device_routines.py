"""nvccw's cublas_device, as far as it can be tested without a GPU."""

import lab
import pytest

SUITE = lab.ROOT / "tests/gpu/cublas_device"


def make(project, folder, *words):
    build = f"BUILD={project.path}/build"
    return project.run("make", "-s", "-C", folder, build, f"NVCC={lab.full_toolkit()}", *words)


def test_the_calling_threads_arithmetic_on_the_cpu(project):
    include = next(lab.full_toolkit().parent.parent.glob("targets/*/include"))
    out = make(project, SUITE, f"CUDA_INCLUDE={include}", "run-cpu").succeeds().out
    assert out.startswith("routines, cpu: ") and out.endswith(" checks, 0 failed\n")


def test_the_gpu_suite_and_the_benchmark_build(project):
    make(project, SUITE, "ARCH=-arch=sm_90", "HOST_OPTIMISATION=").succeeds()
    make(project, lab.ROOT / "bench/cublas_device", "ARCH=-arch=sm_90").succeeds()
    assert (project.path / "build/ratios").exists()


@pytest.mark.slow
@pytest.mark.parametrize("arch", [75, 80, 120])
def test_the_library_builds_for_other_gpus(project, arch):
    library = project.path / "build/libcublas_device.a"
    make(project, SUITE, f"ARCH=-arch=sm_{arch}", library).succeeds()
    assert library.exists()
