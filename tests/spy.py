"""All that a command does: what it prints, the files that it leaves, and what nvcc is given."""

import functools
import hashlib
import os
import re
import shutil
import stat
import subprocess
from dataclasses import dataclass
from pathlib import Path

import lab

# No two runs agree on the time that ptxas took, or on the address in the names that --threads uses.
VARYING = re.compile(r"(?<=Compile time = )[\d.]+|(?<=_)[0-9a-f]+(?=_std(out|err))")


@functools.cache
def library():
    source = Path(__file__).with_name("spy.c")

    def build(path):
        command = ["gcc", "-D_GNU_SOURCE", "-O2", "-shared", "-fPIC", source, "-o", "spy.so"]
        subprocess.run(command, cwd=path, check=True)

    name = "spy-" + hashlib.sha256(source.read_bytes()).hexdigest()[:8]
    return lab.folder(name, build) / "spy.so"


@dataclass
class Call:
    program: str
    folder: str
    args: list
    env: dict


@dataclass
class Trace:
    status: int
    out: str
    err: str
    calls: list  # of the real nvcc, without nvccw's probes
    files: dict  # those made, changed or removed, by name: (mode, contents) or None

    def differences(self, other):
        """Says how `other` differs, one line for each part."""
        parts = {
            name: (getattr(self, name), getattr(other, name)) for name in ("status", "out", "err")
        }
        parts["calls"] = [call.args for call in self.calls], [call.args for call in other.calls]
        for i, (mine, its) in enumerate(zip(self.calls, other.calls, strict=False)):
            parts[f"call {i}"] = (mine.program, mine.folder), (its.program, its.folder)
            for name in mine.env | its.env:
                parts[f"call {i}, ${name}"] = mine.env.get(name), its.env.get(name)
        for name in self.files | other.files:
            parts[f"file {name}"] = (
                self.files.get(name, "untouched"),
                other.files.get(name, "untouched"),
            )
        return [f"{name}: {contrast(a, b)}" for name, (a, b) in parts.items() if a != b]

    def assert_same(self, other):
        if differences := self.differences(other):
            raise AssertionError("\n".join(differences))


def contrast(a, b):
    """Both values, from just before the place where they part."""
    a, b = repr(a), repr(b)
    start = max(0, len(os.path.commonprefix([a, b])) - 60)
    return f"{a[start : start + 300]} became {b[start : start + 300]}"


def read_calls(log):
    calls = []
    for text in log.read_text(errors="surrogateescape").split("\0")[:-1]:
        kind, value = text[0], text[1:]
        if kind == "P":
            calls.append(Call(value, "", [], {}))
        elif kind == "F":
            calls[-1].folder = value
        elif kind == "A":
            calls[-1].args.append(value)
        elif not value.startswith("NVCCW_DEPTH="):  # the guard against loops
            name, _, setting = value.partition("=")
            calls[-1].env[name] = setting
    # A trial asks whether device code really calls cuBLAS. Like a probe, it writes no file.
    return [call for call in calls if not any(arg.endswith("/trial.h") for arg in call.args)]


def snapshot(folder, prefix=""):
    """Each name under `folder`, parents first, with its mode and contents."""
    files = {}
    for entry in os.scandir(folder):
        name, mode = prefix + entry.name, entry.stat(follow_symlinks=False).st_mode
        if stat.S_ISREG(mode):
            with open(entry, "rb") as file:
                files[name] = mode, file.read()
        else:
            files[name] = mode, os.readlink(entry) if stat.S_ISLNK(mode) else None
        if stat.S_ISDIR(mode):
            files |= snapshot(entry, name + "/")
    return files


def undo(folder, before, names):
    """Touches only `names`, since nvccw's cache and make go by the times of the other files."""
    for name in reversed(names):
        path = folder / name
        if path.is_dir() and not path.is_symlink():
            path.rmdir()
        else:
            path.unlink(missing_ok=True)
    for name in filter(before.get, names):
        mode, contents = before[name]
        (folder / name).write_bytes(contents)
        (folder / name).chmod(mode)


def trace(project, *argv, dry_run=False, keep=False, env=None, **options):
    """Runs a command, and then puts the project's files back as they were, unless `keep`."""
    log, temp = project.base / "spy.log", project.base / "spy-temp"
    log.write_text("")
    temp.mkdir()  # its own, since every nvcc now has the same process id
    spying = {
        "LD_PRELOAD": library(),
        "ASAN_OPTIONS": project.env["ASAN_OPTIONS"] + ":verify_asan_link_order=0",
        "TMPDIR": project.env.get("TMPDIR", temp),
        "PWD": project.path / options.get("cwd", "."),  # or a launcher's shell would add it
        "SPY_NVCC": project.nvcc.resolve(),
        "SPY_LOG": log,
        "SPY_DRY_RUN": "1" if dry_run else None,
    }
    before = snapshot(project.path)
    result = project.run(*argv, env=spying | (env or {}), **options)
    after = snapshot(project.path)
    shutil.rmtree(temp)

    changed = [name for name in before | after if before.get(name) != after.get(name)]
    if not keep:
        undo(project.path, before, changed)
    # Nor do two runs agree on what --time writes, so such a file has this in its name.
    files = {name: "timings" in name or after.get(name) for name in changed}
    out, err = (VARYING.sub("?", text) for text in (result.out, result.err))
    return Trace(result.status, out, err, read_calls(log), files)
