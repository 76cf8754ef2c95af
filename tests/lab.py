"""Real toolkits, compilers and tools for the tests. Each is installed when first asked for."""

import fcntl
import functools
import getpass
import hashlib
import os
import platform
import re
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


def _download(folder, suite, *words):
    """Runs an apt-get command as on an empty system of that Debian release."""
    query = ["indextargets", "--format", "$(REPO_URI)", "Origin: Debian", "Label: Debian"]
    mirror = subprocess.check_output(["apt-get", *query], text=True).split()[0]
    apt = folder / "apt"
    (apt / "lists/partial").mkdir(parents=True, exist_ok=True)
    keys = "[signed-by=/usr/share/keyrings/debian-archive-keyring.gpg]"
    (apt / "sources.list").write_text(f"deb {keys} {mirror} {suite} main non-free\n")
    state = {"Etc::SourceList": apt / "sources.list", "Etc::SourceParts": os.devnull}
    state |= {"State::Lists": apt / "lists", "State::status": os.devnull, "Cache": apt}
    state |= {"Cache::Archives": folder, "State::extended_states": apt / "states"}
    command = ["apt-get", "-qq", f"-oAPT::Sandbox::User={getpass.getuser()}"]
    command += [f"-oDir::{key}={value}" for key, value in state.items()]
    # An update's hooks may empty the system's cache, so it waits for scripts/packages.
    update = ["flock", "/var/lib/apt/lists", *command, "-oAcquire::Languages=none", "update"]
    subprocess.run(update, check=True)
    subprocess.run([*command, *words], cwd=folder, check=True)
    shutil.rmtree(apt)


def _unpack(package, root, *members):
    """All of a package, or only the named files and folders, and then deletes it."""
    reader = ["dpkg-deb", "--fsys-tarfile", package]
    tar = ["tar", "-x", "--keep-directory-symlink", "--no-same-owner", "-C", root]
    with subprocess.Popen(reader, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as archive:
        only = ["--occurrence", *members] if members else []
        subprocess.run([*tar, *only], stdin=archive.stdout, check=True)
    package.unlink()


def debian(suite, *names):
    """A folder that holds packages of another Debian release, unpacked. None off Debian."""

    def unpack(root):
        _download(root, suite, "download", *names)
        for package in list(root.glob("*.deb")):
            _unpack(package, root)

    return folder("-".join(["debian", suite, *names]), unpack) if shutil.which("apt-get") else None


def _add_debians_cuda(root, suite):
    _download(root, suite, "download", "nvidia-cuda-toolkit", "nvidia-cuda-dev")
    runtime = (
        f"./usr/lib/{platform.machine()}-linux-gnu/lib{name}.a"
        for name in ("cudadevrt", "cudart_static")
    )  # the other libraries are gigabytes
    _unpack(*root.glob("nvidia-cuda-dev_*.deb"), root, "./usr/include", *runtime)
    _unpack(*root.glob("nvidia-cuda-toolkit_*.deb"), root)


def debian_toolkit(suite):
    """Debian's nvcc with Thrust and CUB, moved so that it compiles without a root."""

    def unpack(root):
        _add_debians_cuda(root, suite)
        _download(root, suite, "download", "libthrust-dev", "libcub-dev")
        if suite != "bullseye":  # there it is part of the toolkit
            _download(root, suite, "download", "libcu++-dev")
        for package in list(root.glob("*.deb")):
            _unpack(package, root)
        own = root / "usr/lib/nvidia-cuda-toolkit"
        (own / "bin/nvcc").replace(root / "usr/bin/nvcc")
        (root / "usr/bin/nvcc.profile").write_text(
            f"NVVMIR_LIBRARY_DIR = {own}/libdevice\nPATH += {root}/usr/bin:{own}/bin:\n"
            f"INCLUDES += -I{root}/usr/include\n"
        )

    return folder(f"debian-cuda-{suite}", unpack) / "usr/bin/nvcc"


def system(suite, *names, cuda=False):
    """The root of a Debian system with these packages, and perhaps Debian's own CUDA toolkit."""
    base = "base-files", "bash", "coreutils", "dash", "grep", "libc-bin", "sed", "ca-certificates"

    def unpack(root):
        for name in "bin", "sbin", "lib", "lib64":
            (root / "usr" / name).mkdir(parents=True)
            (root / name).symlink_to(f"usr/{name}")
        install = "install", "--download-only", "--yes", "--no-install-recommends"
        _download(root, suite, *install, *base, *names)
        if cuda:
            _add_debians_cuda(root, suite)
        for package in sorted(root.glob("*.deb")):
            _unpack(package, root)
        for link, target in ("cc", "gcc"), ("c++", "g++"):  # the packages' scripts would make these
            (root / "usr/bin" / link).symlink_to(target)

    return folder("-".join(["system", suite, *names] + ["cuda"] * cuda), unpack)


def trixie():
    """Debian 13, whose gcc 14 and glibc 2.41 are too new for CUDA 12.4."""
    return system("trixie", "g++", "make", "cmake", "zlib1g-dev")


def make(target):
    """Builds in the checkout. Some targets share sources, so they take turns."""
    with _lock("make-" + hashlib.sha256(bytes(ROOT)).hexdigest()[:8]):
        env = {k: v for k, v in os.environ.items() if k not in ("MAKEFLAGS", "MAKELEVEL")}
        subprocess.run(["make", "-s", f"-j{os.cpu_count()}", target], cwd=ROOT, env=env, check=True)


@functools.cache
def shipped():
    """The program that the Linux packages hold."""
    make("shipped")
    return ROOT / "build/shipped/nvccw"


def network_variables():
    """Those that name this machine's certificates, proxies and package indexes."""
    return {k: v for k, v in os.environ.items() if re.search("SSL|_CA_|PROXY|^PIP_", k.upper())}


def wheels(release="13.0"):
    """CUDA 13, as pip installs it."""
    parts = [f"nvidia-{part}=={release}.*" for part in ("cuda-nvcc", "cuda-crt", "nvvm")]
    parts += [f"nvidia-cuda-{part}<={release}.999" for part in ("runtime", "cccl")]  # they may lag
    return pip(f"wheels-{release}", *parts)


def any_toolkit(release):
    """The nvcc of a release, from wherever it can be had."""
    suite = {"11.2": "bullseye", "11.8": "bookworm"}.get(release)
    if suite:
        return debian_toolkit(suite)
    if [*map(int, release.split("."))] > [13, 2]:
        return wheels(release) / "lib/python3/site-packages/nvidia/cu13/bin/nvcc"
    return toolkit(release)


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
