"""Repairs that rest on the compiler's error: the real headers of a new glibc, and of Thrust."""

import platform

import lab
import pytest

PROGRAM = """
#include <cmath>
#include <cstdio>
#include <mutex>
__global__ void kernel(double *p) { *p = cospi(*p) + sinpif(*p) + rsqrt(*p) + rsqrtf(*p); }
int main(int count, char **) {
    std::mutex lock;
    double one = count;
    printf("2.%d %g %g %g", __GLIBC_MINOR__, cospi(one), sinpif(one / 2), rsqrt(4 * one));
}
"""
TRIPLE = f"{platform.machine()}-linux-gnu"


def glibc(suite):
    """conda-forge's newest sysroot has glibc 2.39, which does not clash. Debian 13 has 2.41."""
    root = lab.debian(suite, "libc6", "libc6-dev")
    if not root:
        pytest.skip("a new glibc comes from Debian's archive, and apt has no mirror of it")
    return root / "usr"


def headers(usr, flag="-isystem"):
    return [flag, usr / "include" / TRIPLE, flag, usr / "include"]


@pytest.mark.parametrize(
    ("release", "suite", "flags"),
    [
        ("12.9", "trixie", []),
        ("full", "forky", []),
        pytest.param("12.0", "trixie", [], marks=pytest.mark.slow),
        pytest.param("12.4", "forky", ["-O2", "-Xcompiler=-ffast-math"], marks=pytest.mark.slow),
        pytest.param("12.9", "forky", ["-std=c++20"], marks=pytest.mark.slow),
    ],
)
def test_a_program_builds_and_runs_with_a_new_glibc(project, release, suite, flags):
    usr = glibc(suite)
    project.use(release).write("k.cu", PROGRAM)
    result = project.assert_repaired("NW230", *headers(usr), *flags, "-c", "k.cu")
    assert "mathcalls" not in result.err

    lib = usr / "lib" / TRIPLE
    libraries = [lib / "libm.so.6", lib / "libc.so.6", *lib.glob("ld-linux*")]
    project.nvccw("--no-device-link", "k.o", *libraries, "-o", "k").succeeds()
    version, values = project.run(libraries[-1], "--library-path", lib, "./k").out.split(" ", 1)
    assert version >= "2.41" and values == "-1 1 0.5"


def test_the_shim_comes_before_a_glibc_that_is_named_with_i(project):
    project.use("12.9").assert_repaired("NW230", *headers(glibc("trixie"), "-I"), "-ptx", "k.cu")


@pytest.mark.parametrize(("release", "suite"), [("full", "trixie"), ("13.2", "forky")])
def test_a_toolkit_that_gets_along_with_its_glibc_is_left_alone(project, release, suite):
    project.use(release).assert_left_alone(*headers(glibc(suite)), "-ptx", "k.cu")


@pytest.mark.parametrize(
    ("header", "flags", "env"),
    [
        ("thrust/detail/config.h", "-std=c++14 -ptx", {}),
        ("cub/config.cuh", "-std=gnu++11 -ptx", {}),
        ("cuda/std/cstdint", "-ptx", {"NVCC_APPEND_FLAGS": "--std c++14"}),
        ("cuda/std/cstdint", "-Xcompiler -std=c++14 -ptx", {}),
    ],
)
def test_a_dialect_is_raised_for_the_toolkits_libraries(project, header, flags, env):
    project.use("full").write("k.cu", f"#include <{header}>\n")
    result = project.assert_repaired("warning NW231", *flags.split(), "k.cu", env=env)
    assert "#error" not in result.err


def test_an_old_dialect_is_kept_where_it_works(project):
    project.use("full").assert_left_alone("-std=c++14", "-ptx", "k.cu")
    project.write("k.cu", "#include <thrust/detail/config.h>\nint n = typo;\n")
    assert project.use("12.9").nvccw("-std=c++11", "-ptx", "k.cu").fails().said == ""
