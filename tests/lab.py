"""Real toolkits, compilers and tools for the tests. Each is installed when first asked for."""

import fcntl
import functools
import os
import platform
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LAB = Path(os.environ["NVCCW_TEST_LAB"])  # set by scripts/python


def packages(*names):
    """Installs Debian packages."""
    subprocess.run(["sh", ROOT / "scripts/packages", *names], check=True)


@contextmanager
def _lock(name):
    LAB.mkdir(parents=True, exist_ok=True)
    with open(LAB / f"{name}.lock", "w") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        yield


def folder(name, fill):
    """A lasting folder, which fill(folder) makes once, however many tests ask at a time."""
    path = LAB / name
    with _lock(name):
        if not (path / ".complete").exists():
            shutil.rmtree(path, ignore_errors=True)
            path.mkdir()
            fill(path)
            (path / ".complete").touch()
    return path


def conda(name, *specs):
    """A prefix that holds packages from conda-forge."""
    script = ROOT / "tests/conda_install.py"

    def install(prefix):
        subprocess.run([sys.executable, script, prefix, LAB / "packages", *specs], check=True)

    return folder(name, install)


def pip(name, *args):
    """A folder, laid out as a virtual environment, that holds packages from PyPI."""

    def install(venv):
        target = venv / "lib/python3/site-packages"
        command = [sys.executable, "-m", "pip", "install", "--quiet", "--target", target]
        subprocess.run([*command, *args], check=True)

    return folder(name, install)


def debian(suite, *names):
    """A folder that holds packages of another Debian release, unpacked. None off Debian."""
    query = ["indextargets", "--format", "$(REPO_URI)", "Origin: Debian", "Label: Debian"]
    mirrors = (
        shutil.which("apt-get") and subprocess.check_output(["apt-get", *query], text=True).split()
    )

    def unpack(root):
        apt = root / "apt"
        (apt / "lists/partial").mkdir(parents=True)
        keys = "[signed-by=/usr/share/keyrings/debian-archive-keyring.gpg]"
        (apt / "sources.list").write_text(f"deb {keys} {mirrors[0]} {suite} main\n")
        state = {"Etc::SourceList": apt / "sources.list", "Etc::SourceParts": os.devnull}
        state |= {"State::Lists": apt / "lists", "State::status": os.devnull, "Cache": apt}
        # An update's hooks may empty the system's cache, so it waits for scripts/packages.
        command = ["flock", "/var/lib/apt/lists", "apt-get", "-qq"]
        command += [f"-oDir::{key}={value}" for key, value in state.items()]
        subprocess.run([*command, "-oAcquire::Languages=none", "update"], check=True)
        subprocess.run([*command, "download", *names], cwd=root, check=True)
        for package in root.glob("*.deb"):
            subprocess.run(["dpkg-deb", "--extract", package, root], check=True)
        shutil.rmtree(apt)

    return folder("-".join(["debian", suite, *names]), unpack) if mirrors else None


def wheels():
    """CUDA 13.0, as pip installs it."""
    parts = "cuda-nvcc", "cuda-crt", "nvvm", "cuda-runtime", "cuda-cccl"
    return pip("wheels-13.0", *(f"nvidia-{part}==13.0.*" for part in parts))


def toolkit(release):
    """The nvcc of a release such as "12.4", with the runtime but no other library."""
    specs = f"cuda-version={release}", "cuda-nvcc-impl", "cuda-cudart-dev"
    return conda(f"cuda-{release}", *specs) / "bin/nvcc"


@functools.cache
def full_toolkit():
    """A CUDA 13 nvcc with cuBLAS: the machine's, if it has one."""
    root = Path("/usr/local/cuda").resolve()
    if (root / "lib64/libcublas.so.13").exists():
        return root / "bin/nvcc"
    specs = "cuda-version=13.0", "cuda-nvcc-impl", "cuda-cudart-dev", "cuda-driver-dev"
    libraries = "libcublas-dev", "libcufft-dev", "cuda-nvtx-dev"
    return conda("cuda-13.0-full", *specs, *libraries) / "bin/nvcc"


def gcc(major):
    """A folder that holds gcc and g++ of one release, from conda-forge."""
    subdir = "64" if platform.machine() == "x86_64" else platform.machine()
    prefix = conda(f"conda-gcc-{major}", f"gxx_impl_linux-{subdir}={major}")

    def link(path):
        for name in "gcc", "g++":
            (path / name).symlink_to(prefix / f"bin/{platform.machine()}-conda-linux-gnu-{name}")

    return folder(f"gcc-{major}", link)


if __name__ == "__main__":  # lab.py toolkit 13.0
    print(globals()[sys.argv[1]](*sys.argv[2:]))
