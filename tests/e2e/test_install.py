"""`make install`, `make uninstall`, the Linux packages and the man page."""

import os
import re
import shutil

import lab
import pytest

ODD_PREFIX = "/opt/it's a `prefix` (é)"
NOTICES = {"libuv": "Joyent", "inih": "Ben Hoyt", "xxHash": "Yann Collet"}

IN_KERNEL_CUBLAS = """#include <cublas_v2.h>
__global__ void scale(float *x, const float *factor)
{
    cublasHandle_t handle;
    cublasCreate(&handle);
    cublasSscal(handle, 8, factor, x, 1);
    cublasDestroy(handle);
}
int main() {}
"""


def clone(project):
    """Of what is committed, which is what a user gets."""
    lab.packages("git", "make")
    if not (lab.ROOT / ".git").exists():
        pytest.skip("this copy of the source is not a git checkout")
    project.run("git", "config", "--global", "safe.directory", "*").succeeds()
    project.run("git", "clone", "--quiet", lab.ROOT, "../clone").succeeds()
    return project.base / "clone"


def make(project, checkout, *words):
    project.run("make", f"-j{os.cpu_count()}", *words, cwd=checkout).succeeds()


def files_under(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file())


def assert_does_its_job(project, prefix):
    nvccw = prefix / "bin/nvccw"
    assert "NW103" in project.run(nvccw, "-G0", "-c", "k.cu").succeeds().said
    assert list(prefix.glob("share/man/man1/nvccw.1*"))
    assert (prefix / "share/nvccw/msbuild/nvccw.targets").exists()

    cmake = lab.conda("cmake-4", "cmake=4") / "bin/cmake"
    script = 'include("$ENV{TOOLCHAIN}")\nmessage("${CMAKE_CUDA_COMPILER}")\n'
    env = {"TOOLCHAIN": prefix / "share/nvccw/cmake/nvccw.cmake"}
    found = project.run(cmake, "-P", project.write("find.cmake", script), env=env).succeeds()
    assert nvccw.samefile(found.err.strip())


@pytest.mark.slow
def test_each_linux_install_works_without_the_checkout(project):
    checkout = clone(project)
    staged, unpacked, system = (project.base / name for name in ("staged", "unpacked", "system"))
    make(project, checkout, "install", f"DESTDIR={staged}", f"PREFIX={ODD_PREFIX}")
    make(project, checkout, "dist-linux")
    assert project.run("git", "status", "--porcelain", cwd=checkout).succeeds().out == ""

    unpacked.mkdir()
    project.run("tar", "-xf", *checkout.glob("build/dist/*.tar.gz"), "-C", unpacked).succeeds()
    project.write(system / "var/lib/dpkg/status", project.run("dpkg", "--status", "libc6").out)
    dpkg = "dpkg", f"--root={system}", "--log=/dev/null", "--force-not-root,bad-path"
    project.run(*dpkg, "--install", *checkout.glob("build/dist/*.deb")).succeeds()
    shutil.rmtree(checkout)

    project.use("full").write("blas.cu", IN_KERNEL_CUBLAS)
    project.bare("blas.cu").fails()
    packages = [*unpacked.iterdir(), system / "usr"]
    for prefix in staged / ODD_PREFIX[1:], *packages:
        project.env["NVCCW_DATA_DIR"] = prefix / "../data"  # so that no install serves the next
        assert_does_its_job(project, prefix)
        assert "NW4" in project.run(prefix / "bin/nvccw", "-dc", "blas.cu").succeeds().said
    project.run(system / "usr/bin/nvccw", "blas.o").succeeds()
    for prefix in packages:
        for library, holder in NOTICES.items():
            assert holder in (prefix / f"share/doc/nvccw/licenses/{library}.txt").read_text()
        loaded = project.run("objdump", "-p", prefix / "bin/nvccw").succeeds().out
        assert "libc.so" in loaded and not re.search("libuv|libinih|libxxhash", loaded)
    project.run(*dpkg, "--remove", "nvccw").succeeds()
    assert not (system / "usr").exists()


def test_an_install_works_and_uninstall_removes_only_that(project):
    prefix = project.base / "home/my tools"
    project.write(prefix / "bin/other", "")
    project.write(prefix / "share/nvccw/notes", "")
    make(project, lab.ROOT, "install", "PREFIX=~/my tools", "--assume-old=all")
    assert_does_its_job(project.use("full"), prefix)
    make(project, lab.ROOT, "uninstall", "PREFIX=~/my tools")
    assert files_under(prefix) == ["bin/other", "share/nvccw/notes"]
    assert not (prefix / "share/doc/nvccw").exists()


def test_the_man_page_is_sound_and_names_every_setting(project):
    lab.packages("mandoc")
    page = lab.ROOT / "docs/nvccw.1"
    assert project.run("mandoc", "-T", "lint", "-W", "warning", page).succeeds().out == ""
    variables = {word for word in project.nvccw("help").out.split() if word.startswith("NVCCW_")}
    missing = {name for name in variables if name.isidentifier() and name not in page.read_text()}
    assert variables and not missing
