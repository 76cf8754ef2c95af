"""A user's folder and shell, in which a test runs nvccw and bare nvcc."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import lab
import pytest
import spy

NVCCW = Path(os.environ.get("NVCCW_UNDER_TEST", lab.ROOT / "build/sanitized/nvccw")).resolve()
KERNEL = "__global__ void kernel(int *p) { *p = 1; }\nint main() { return 0; }\n"

# Records each call in calls.jsonl. It stands in for releases that can no longer be installed, and
# shows what real nvcc cannot: exactly what it was given.
RECORDER = """#!{python} -IS
import json, os, sys
with open({log!r}, "a") as log:
    print(json.dumps(dict(argv=sys.argv, env=dict(os.environ))), file=log)
if sys.argv[1:] == ["--version"]:
    print("Cuda compilation tools, release {release}, V{release}.0")
    sys.exit()
{body}
"""


def slow(*values):
    """A row of parameters that `make test-quick` leaves out."""
    return pytest.param(*values, marks=pytest.mark.slow)


@dataclass
class Result:
    status: int
    out: str
    err: str

    @property
    def said(self):
        """nvccw's own lines."""
        return "\n".join(line for line in self.err.splitlines() if line.startswith("nvccw:"))

    def succeeds(self):
        assert self.status == 0, self.out + self.err
        return self

    def fails(self):
        assert self.status != 0, self.out + self.err
        return self


class Shell:
    """Runs `bare` nvcc and `nvccw`."""

    def assert_repaired(self, code, *args, **options):
        """Bare nvcc fails, and nvccw builds and says why."""
        self.bare(*args, **options).fails()
        result = self.nvccw(*args, **options).succeeds()
        assert code in result.said, result.err
        return result

    def assert_left_alone(self, *args, **options):
        """Bare nvcc succeeds, and nvccw does the same without a word."""
        bare = self.bare(*args, **options).succeeds()
        assert self.nvccw(*args, **options) == bare


class Project(Shell):
    """Holds k.cu, and has a home and a cache of its own and nothing of the caller's environment."""

    def __init__(self, base):
        self.base = base
        self.path = base / "project"
        self.nvcc = None
        self.program = NVCCW
        self.prefix = []
        self.write("k.cu", KERNEL)
        (base / "home").mkdir()
        self.env = {
            "PATH": "/usr/bin:/bin",
            "HOME": str(base / "home"),
            "LANG": "C.UTF-8",
            "ASAN_OPTIONS": "exitcode=99",
            "UBSAN_OPTIONS": "exitcode=99",
        }

    def write(self, name, contents, executable=False):
        path = self.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents if isinstance(contents, bytes) else contents.encode())
        path.chmod(0o755 if executable else 0o644)
        return path

    def put_on_path(self, folder):
        self.env["PATH"] = f"{folder}:{self.env['PATH']}"

    def use(self, toolkit, gcc=None):
        """Chooses the real nvcc (a release, "full" or a path), and which release `gcc` is."""
        if not isinstance(toolkit, Path):
            toolkit = lab.full_toolkit() if toolkit == "full" else lab.any_toolkit(toolkit)
        self.nvcc = toolkit
        self.env["NVCCW_NVCC"] = str(toolkit)
        if gcc:
            self.put_on_path(lab.gcc(gcc))
        return self

    def use_micromamba(self):
        """The real one, with this machine's way to the network, and the lab's package cache."""
        self.env["MAMBA_EXE"] = lab.conda("micromamba", "micromamba") / "bin/micromamba"
        self.env["CONDA_PKGS_DIRS"] = lab.LAB / "micromamba-packages"
        self.env |= lab.network_variables()

    def recorder(self, release="12.4", body="", root="toolkit"):
        """Makes a stand-in toolkit, whose nvcc ends by running the Python in `body`."""
        log = str(self.base / "calls.jsonl")
        script = RECORDER.format(python=sys.executable, log=log, release=release, body=body)
        self.write(self.base / root / "bin/nvcc.profile", "")
        return self.write(self.base / root / "bin/nvcc", script, executable=True)

    @property
    def calls(self):
        """What the stand-ins were given, probes included."""
        log = self.base / "calls.jsonl"
        return [json.loads(line) for line in log.read_text().splitlines()] if log.exists() else []

    def start(self, *argv, env=None, cwd=".", **popen):
        """A value of None in `env` unsets that variable."""
        merged = {k: str(v) for k, v in {**self.env, **(env or {})}.items() if v is not None}
        words = [str(word) for word in (*self.prefix, *argv)]
        return subprocess.Popen(words, cwd=self.path / cwd, env=merged, **popen)

    def run(self, *argv, stdin="", **options):
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        with self.start(*argv, **pipes, **options) as process:
            try:
                out, err = process.communicate(stdin.encode(), timeout=900)
            finally:
                process.kill()
        out, err = out.decode(errors="replace"), err.decode(errors="replace")
        assert process.returncode != 99, f"a sanitizer stopped it:\n{err}"
        return Result(process.returncode, out, err)

    def nvccw(self, *args, **options):
        result = self.run(self.program, *args, **options)
        assert len(result.said.splitlines()) <= 12, result.said
        return result

    def bare(self, *args, **options):
        return self.run(self.nvcc, *args, **options)

    def assert_left_alone(self, *args, **options):
        """Also, nvcc runs once with the same arguments and variables, and writes the same bytes."""
        bare = spy.trace(self, self.nvcc, *args, **options)
        assert bare.status == 0 and bare.calls, bare.out + bare.err
        bare.assert_same(spy.trace(self, NVCCW, *args, keep=True, **options))

    def enter(self, system):
        """Later commands run in a root from lab.system, with this folder, the lab and the build."""
        if subprocess.run(["unshare", "-rm", "true"], check=False).returncode:
            pytest.skip("this machine allows no mount namespace, so no other root can be entered")
        self.program = lab.shipped()  # it needs no library there
        shared = ["/dev", "/proc", "/etc/ssl", "/etc/hosts", "/etc/resolv.conf"]
        shared += [self.base, lab.LAB, lab.ROOT / "build"]
        self.prefix = ["/usr/bin/unshare", "-rm", "/bin/sh", lab.ROOT / "tests/enter.sh", system]
        self.prefix += [*shared, "--"]
        return self

    def unprivileged(self, *argv, **options):
        """As run, but bound by file permissions even when the tests run as root."""
        drop = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
        return self.run(*drop, *argv, **options)
