"""Puts the native program in a wheel, so that pip installs it and no Python starts with it.

pip calls build_wheel to build from source. scripts/bundle packs a program that is already built:

    wheel_backend.py PROGRAM PLATFORM_TAGS FOLDER LICENCE...
"""

from __future__ import annotations

import base64
import hashlib
import os
import re
import shutil
import stat
import subprocess
import sys
import sysconfig
import tempfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SUMMARY = "A stand-in for NVIDIA's nvcc that repairs failing CUDA builds"


def release() -> str:
    header = (ROOT / "driver/commands/commands.h").read_text(encoding="utf-8")
    return str(re.findall(r'#define NVCCW_VERSION "(.*)"', header)[0])


def record_line(name: str, contents: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(contents).digest()).rstrip(b"=").decode()
    return f"{name},sha256={digest},{len(contents)}\n"


def write_wheel(program: Path, platforms: str, folder: Path, licences: list[Path]) -> str:
    """Returns the wheel's name. `platforms` has dots between its tags."""
    stem = f"nvccw-{release()}"
    info, script = f"{stem}.dist-info", f"{stem}.data/scripts/{program.name}"
    tags = "".join(f"Tag: py3-none-{platform}\n" for platform in platforms.split("."))
    wheel = f"Wheel-Version: 1.0\nGenerator: nvccw\nRoot-Is-Purelib: false\n{tags}"
    metadata = (
        f"Metadata-Version: 2.1\nName: nvccw\nVersion: {release()}\nSummary: {SUMMARY}\n"
        "License: MIT\nDescription-Content-Type: text/markdown\n\n"
    )
    files = {
        script: program.read_bytes(),
        **{f"{info}/licenses/{licence.name}": licence.read_bytes() for licence in licences},
        f"{info}/METADATA": metadata.encode() + (ROOT / "README.md").read_bytes(),
        f"{info}/WHEEL": wheel.encode(),
    }
    record = "".join(record_line(*file) for file in files.items()) + f"{info}/RECORD,,\n"
    files[f"{info}/RECORD"] = record.encode()

    name = f"{stem}-py3-none-{platforms}.whl"
    with zipfile.ZipFile(folder / name, "w") as archive:
        for path, contents in files.items():
            entry = zipfile.ZipInfo(path)
            entry.external_attr = (stat.S_IFREG | (0o755 if path == script else 0o644)) << 16
            archive.writestr(entry, contents, zipfile.ZIP_DEFLATED)
    return name


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: object = None
) -> str:
    """PEP 517's hook. The Makefile names the libraries that are missing."""
    if os.name == "nt":
        sys.exit("pip cannot build nvccw on Windows. Install the wheel that `make dist` writes.")
    missing = [tool for tool in ("make", os.environ.get("CC", "gcc")) if not find_tool(tool)]
    if missing:
        sys.exit(f"nvccw needs {' and '.join(missing)}. On Debian or Ubuntu: apt install make gcc")
    with tempfile.TemporaryDirectory() as build:
        make = ["make", "-s", f"-j{os.cpu_count() or 1}", f"BUILD={build}", "LDFLAGS=-s"]
        if subprocess.run(make, cwd=ROOT, check=False).returncode:
            sys.exit("nvccw was not built. make's message above names the cause.")
        platform = re.sub(r"[-.]", "_", sysconfig.get_platform())
        return write_wheel(
            Path(build, "nvccw"), platform, Path(wheel_directory), [ROOT / "LICENSE"]
        )


def find_tool(command: str) -> str | None:
    return shutil.which(command.split()[0])


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    """PEP 517's hook. It holds what git has committed."""
    stem = f"nvccw-{release()}"
    archive = Path(sdist_directory, f"{stem}.tar.gz").resolve()
    info = f"{stem}/PKG-INFO:Metadata-Version: 2.2\nName: nvccw\nVersion: {release()}\n"
    command = ["git", "archive", f"--prefix={stem}/", f"--add-virtual-file={info}"]
    subprocess.run([*command, f"--output={archive}", "HEAD"], cwd=ROOT, check=True)
    return archive.name


if __name__ == "__main__":
    write_wheel(Path(sys.argv[1]), sys.argv[2], Path(sys.argv[3]), [*map(Path, sys.argv[4:])])
