"""`make install` and `make dist`, from a fresh clone that is deleted before anything is used."""

import os
import shutil
import zipfile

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


def make(project, *words):
    project.run("make", f"-j{os.cpu_count()}", *words, cwd="../clone").succeeds()


def files_under(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file())


def assert_does_its_job(project, prefix):
    nvccw = prefix / "bin/nvccw"
    env = {"NVCCW_CACHE_DIR": prefix / "../cache"}  # so that no install serves the next
    assert "NW103" in project.run(nvccw, "-G0", "-c", "k.cu", env=env).succeeds().said
    assert "NW4" in project.run(nvccw, "blas.cu", env=env).succeeds().said
    project.run(nvccw, "setup", prefix / "../root", env=env).succeeds()
    assert (prefix / "../root/activate.sh").exists()

    cmake = lab.conda("cmake-4", "cmake=4") / "bin/cmake"
    script = 'include("$ENV{TOOLCHAIN}")\nmessage("${CMAKE_CUDA_COMPILER}")\n'
    env = {"TOOLCHAIN": prefix / "share/nvccw/cmake/nvccw.cmake"}
    found = project.run(cmake, "-P", project.write("find.cmake", script), env=env).succeeds()
    assert nvccw.samefile(found.err.strip())


def assert_has_notices(read):
    for library, holder in NOTICES.items():
        assert holder in read(f"licenses/{library}.txt")


def test_each_linux_install_works_without_the_checkout(project):
    checkout = clone(project)
    staged, unpacked, system = (project.base / name for name in ("staged", "unpacked", "system"))
    make(project, "dist-linux")
    make(project, "install", "BUILD=build/static", f"DESTDIR={staged}", f"PREFIX={ODD_PREFIX}")
    assert project.run("git", "status", "--porcelain", cwd=checkout).succeeds().out == ""

    unpacked.mkdir()
    project.run("tar", "-xf", *checkout.glob("build/dist/*.tar.gz"), "-C", unpacked).succeeds()
    (system / "var/lib/dpkg").mkdir(parents=True)
    dpkg = "dpkg", f"--root={system}", "--log=/dev/null", "--force-not-root,bad-path"
    project.run(*dpkg, "--install", *checkout.glob("build/dist/*.deb")).succeeds()
    shutil.rmtree(checkout)

    project.use("full").write("blas.cu", IN_KERNEL_CUBLAS)
    project.bare("blas.cu").fails()
    packages = [*unpacked.iterdir(), system / "usr"]
    for prefix in staged / ODD_PREFIX[1:], *packages:
        assert_does_its_job(project, prefix)
        assert list(prefix.glob("share/man/man1/nvccw.1*"))
    for prefix in packages:
        assert_has_notices(lambda name, top=prefix: (top / "share/doc/nvccw" / name).read_text())
    project.run(*dpkg, "--remove", "nvccw").succeeds()
    assert not (system / "usr").exists()


def test_uninstall_removes_only_what_was_installed(project):
    project.write(clone(project) / "build/nvccw", "not built, since only its place matters here")
    prefix = project.base / "home/my tools"
    project.write(prefix / "bin/other", "")
    project.write(prefix / "share/nvccw/notes", "")
    make(project, "install", "PREFIX=~/my tools", "--assume-old=all")
    assert "bin/nvccw" in files_under(prefix)
    make(project, "uninstall", "PREFIX=~/my tools")
    assert files_under(prefix) == ["bin/other", "share/nvccw/notes"]
    assert not (prefix / "share/doc/nvccw").exists()


@pytest.mark.slow
def test_the_windows_zip(project):
    checkout = clone(project)
    project.env = {**os.environ, "HOME": project.env["HOME"]}  # it downloads, as this machine does
    make(project, "dist-windows")
    (path,) = checkout.glob("build/dist/*.zip")
    top = zipfile.Path(path) / path.stem
    assert (top / "bin/nvccw.exe").read_bytes() == (checkout / "build/windows/nvccw.exe").read_bytes()
    assert (top / "msbuild/nvccw.targets").exists() and (top / "cmake/nvccw.cmake").exists()
    assert_has_notices(lambda name: (top / "doc" / name).read_text())


def test_the_man_page_is_sound_and_names_every_setting(project):
    lab.packages("mandoc")
    page = lab.ROOT / "docs/nvccw.1"
    assert project.run("mandoc", "-T", "lint", "-W", "warning", page).succeeds().out == ""
    variables = {word for word in project.nvccw("help").out.split() if word.startswith("NVCCW_")}
    missing = {name for name in variables if name.isidentifier() and name not in page.read_text()}
    assert variables and not missing
