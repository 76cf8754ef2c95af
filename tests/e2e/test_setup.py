"""`nvccw setup`: the root's layout, its care for other files, and its activation scripts."""

import json
import os
import platform
import shutil
import sys
from pathlib import Path

import lab
import pytest
from project import NVCCW, slow

ODD_NAME = "it's $HOME `id` %s & (é) [x] *;\\"
THRUST = "include/thrust/host_vector.h"
VARIABLES = ["CUDA_HOME", "CUDA_PATH", "CUDA_ROOT", "CUDA_INSTALL_PATH"]


def snapshot(folder):
    """Each path under a folder, with the time that it was last written."""
    paths = (Path(top, name) for top, folders, files in os.walk(folder) for name in folders + files)
    return {path: path.lstat().st_mtime_ns for path in paths}


def set_up(project, name="root", **options):
    project.nvccw("setup", name, **options).succeeds()
    return project.path / name


def small_toolkit(project, release="12.4", name="toolkit"):
    """A stand-in, which the test may change as an upgrade would."""
    top = project.recorder(release, root=name).parent.parent
    for part in "include/crt/host_config.h", "include/cuda.h", "lib64/libcudart.so", "bin/ptxas":
        project.write(top / part, f"{part} of {release}")
    project.use(top / "bin/nvcc")
    return top


def debians_layout(project):
    """The real CUDA 12.4, spread over a /usr as Debian's packages would."""
    conda, usr = lab.toolkit("12.4").parent.parent, project.base / "usr"
    (target,) = (conda / "targets").iterdir()
    own, libraries = usr / "lib/nvidia-cuda-toolkit", usr / f"lib/{platform.machine()}-linux-gnu"
    shutil.copytree(target / "include", usr / "include", copy_function=os.symlink)
    shutil.copytree(target / "lib", libraries, copy_function=os.symlink)
    for tool in "cudafe++", "fatbinary", "nvlink", "ptxas":
        (usr / "bin").mkdir(exist_ok=True)
        (usr / "bin" / tool).symlink_to(conda / "bin" / tool)
    shutil.copytree(conda / "bin/crt", own / "bin/crt")
    shutil.copy(conda / "bin/nvcc", own / "bin")
    (usr / "lib/cuda").mkdir()
    (usr / "lib/cuda/nvvm").symlink_to(conda / "nvvm")
    profile = f"""NVVMIR_LIBRARY_DIR = {conda}/nvvm/libdevice
PATH += {conda}/nvvm/bin:{usr}/bin:
INCLUDES += -I{usr}/include
LIBRARIES =+ -L{libraries}
"""
    project.write(own / "bin/nvcc.profile", profile)
    for stranger in "include/zlib.h", "bin/python3", libraries / "libc.so", own / "bin/gcc":
        project.write(usr / stranger, "")
    return project.write(usr / "bin/nvcc", f'#!/bin/sh\nexec {own}/bin/nvcc "$@"\n', True)


LAYOUTS = {
    "installer": lambda project: lab.full_toolkit(),
    "conda": lambda project: lab.toolkit("12.9"),
    "pip": lambda project: next(lab.wheels().glob("lib/*/*/nvidia/cu13/bin/nvcc")),
    "debian": debians_layout,
}


@pytest.mark.parametrize(
    "layout", ["installer", *(slow(layout) for layout in LAYOUTS if layout != "installer")]
)
def test_every_layout_gives_the_same_root(project, layout):
    project.use(LAYOUTS[layout](project), gcc=13)
    before = snapshot(project.nvcc.parent.parent)
    root = set_up(project)
    assert snapshot(project.nvcc.parent.parent) == before
    for part in "bin/ptxas", "bin/nvlink", "nvvm/libdevice", "lib/libcudart_static.a", THRUST:
        assert (root / part).exists(), part
    assert next(root.glob("targets/*/include/cuda.h")).samefile(root / "include/cuda.h")
    assert not (root / "bin/nvcc").is_symlink()
    assert not (root / "include").is_symlink()
    assert not {"python3", "gcc", "zlib.h", "libc.so"} & {path.name for path in snapshot(root)}

    # Not activated, from another folder, with the root's own headers and libraries.
    del project.env["NVCCW_NVCC"]
    assert project.run(root / "bin/nvcc", "--version", cwd="/") == project.bare("--version")
    project.write("k.cu", "__global__ void kernel() {}\n")
    project.write("main.c", "#include <cuda_runtime.h>\nint main() { cudaFree(0); }\n")
    project.bare("-G0", "-c", "k.cu").fails()
    project.run(root / "bin/nvcc", "-G0", f"-I{root}/include", "-c", "k.cu").succeeds()
    link = ["main.c", "k.o", f"-L{root}/lib64", "-lcudart", "-lcublas_device", "-lstdc++"]
    project.run("gcc", f"-I{root}/include", *link).succeeds()


def test_the_roots_toolkit_outranks_files_but_not_variables(project):
    other = small_toolkit(project, "12.0", "other")
    small_toolkit(project, "12.4")
    nvcc = set_up(project) / "bin/nvcc"
    project.write("nvccw.ini", f"nvcc = {other}\n")
    assert "12.4" in project.run(nvcc, "--version", env={"NVCCW_NVCC": None}).out
    assert "12.0" in project.run(nvcc, "--version", env={"NVCCW_NVCC": other}).out


def test_a_second_run_follows_the_toolkit_and_keeps_the_users_files(project):
    top = small_toolkit(project)
    project.write(top / "include/old.h", "")
    root = set_up(project)
    project.write("root/include/cudnn.h", "the user's")
    (top / "include/old.h").rename(top / "include/new.h")
    project.write("root/bin/nvcc", "an earlier release")

    set_up(project)
    names = sorted(path.name for path in (root / "include").iterdir())
    assert names == ["crt", "cuda.h", "cudnn.h", "new.h"]
    assert (root / "bin/nvcc").read_bytes() == NVCCW.read_bytes()


@pytest.mark.slow
def test_a_second_run_gives_no_cause_to_rebuild(project):
    project.use("13.0", gcc=13)
    root = set_up(project)
    parts = ["bin/nvcc", "include/cuda_runtime.h", "lib64/libcudart.so", "cmake/nvccw.cmake"]
    before = [(root / part).stat().st_mtime_ns for part in parts]
    set_up(project)
    assert [(root / part).stat().st_mtime_ns for part in parts] == before


def test_a_root_keeps_its_toolkit_until_that_goes_or_another_is_named(project):
    tops = [small_toolkit(project, release, release) for release in ("12.0", "12.4", "12.8")]
    del project.env["NVCCW_NVCC"]
    project.put_on_path(tops[2] / "bin")

    def release_after_setup(**env):
        return (set_up(project, env=env) / "include/cuda.h").read_text().split()[-1]

    assert release_after_setup(NVCCW_NVCC=tops[0]) == "12.0"
    assert release_after_setup() == "12.0"
    assert release_after_setup(NVCCW_NVCC=tops[1]) == "12.4"
    shutil.rmtree(tops[1])
    assert release_after_setup() == "12.8"


def test_a_root_keeps_its_toolkit_when_a_link_to_that_moves(project):
    old, new = (small_toolkit(project, release, release) for release in ("12.0", "12.4"))
    link = project.base / "cuda"
    link.symlink_to(old)
    root = set_up(project, env={"NVCCW_NVCC": link / "bin/nvcc"})
    link.unlink()
    link.symlink_to(new)
    assert "12.0" in project.run(root / "bin/nvcc", "--version", env={"NVCCW_NVCC": None}).out
    for part in "bin/ptxas", "include/cuda.h", "lib64/libcudart.so":
        assert (root / part).samefile(old / part)


def test_a_plain_root_has_the_toolkits_own_files_and_still_repairs(project):
    top = project.use("full").nvcc.parent.parent
    assert "plain root" in project.nvccw("setup", "--plain", "root").succeeds().out
    root = project.path / "root"
    for path in *(root / "include").iterdir(), *(root / "lib64").iterdir():
        assert path.is_symlink() and path.readlink().is_relative_to(top), path
    project.write("k.cu", "void f() { cudaThreadSynchronize(); }")
    build = root / "bin/nvcc", f"-I{root}/include", "-c", "k.cu"
    assert "NW501" in project.run(*build, env={"NVCCW_NVCC": None}).succeeds().said


def test_a_root_switches_between_plain_and_full(project):
    top = small_toolkit(project, "13.0")
    project.write(top / "include/cccl/thrust/version.h", "")
    toolkit = snapshot(top)

    def contents_after(*args):
        project.nvccw("setup", *args).succeeds()
        paths = snapshot(project.path / "root")
        return {path: path.is_symlink() or path.is_dir() or path.read_bytes() for path in paths}

    plain, full = contents_after("--plain", "root"), contents_after("root")
    assert {"nvccw", "thrust"} <= {path.name for path in full.keys() - plain.keys()}
    assert contents_after("root", "--plain") == plain
    assert contents_after("root") == full
    assert snapshot(top) == toolkit


def test_a_root_of_format_1_is_taken_over(project):
    """Spelled out, because every later release must still pass."""
    top = small_toolkit(project)
    listed = (
        "folder bin\ncopy bin/nvcc\ntext nvccw-root.ini\nfolder gone\nlink gone/x\nlink include\n"
    )
    project.write("root/nvccw-root.list", "nvccw root, format 1\n" + listed)
    project.write("root/nvccw-root.ini", f'nvcc = "{project.nvcc}"\n')
    project.write("root/bin/nvcc", "an earlier release", executable=True)
    (project.path / "root/gone").mkdir()
    (project.path / "root/gone/x").symlink_to("nowhere")
    (project.path / "root/include").symlink_to(top / "include")
    before = snapshot(top)

    root = set_up(project, env={"NVCCW_NVCC": None})
    assert not (root / "gone").exists()
    assert (root / "include/cuda.h").readlink() == top / "include/cuda.h"
    assert snapshot(top) == before


def assert_refused(project, folder, words):
    project.nvccw("explain", "--version")  # fills the cache
    before = snapshot(project.path), snapshot(project.nvcc.parent.parent)
    said = project.nvccw("setup", folder).fails().said
    assert "NW020" in said and words in said, said
    after = snapshot(project.path), snapshot(project.nvcc.parent.parent)
    assert after == before


@pytest.mark.parametrize(
    ("folder", "words"),
    [
        (".", "holds k.cu, which setup did not make"),
        ("k.cu", "is not a folder"),
        ("k.cu/root", "cannot be written"),
        ("a:b", "cannot go on PATH"),
        ("../toolkit", "is in the real toolkit"),
        ("../toolkit/new/root", "is in the real toolkit"),
        ("new/../../toolkit/root", "is in the real toolkit"),
        ("../alias/root", "is in the real toolkit"),
    ],
)
def test_an_unfit_folder_is_refused_untouched(project, folder, words):
    (project.base / "alias").symlink_to(small_toolkit(project))
    assert_refused(project, folder, words)


@pytest.mark.parametrize(
    ("listing", "words"),
    [
        ("nvccw root, format 2\n", "a later release"),
        ("", "is damaged"),
        ("nvccw root, format 1\nlin", "is damaged"),
        ("nvccw root, format 1\ntext ../k.cu\n", "is damaged"),
    ],
)
def test_a_list_that_cannot_be_followed_is_refused(project, listing, words):
    small_toolkit(project)
    set_up(project)
    project.write("root/nvccw-root.list", listing)
    assert_refused(project, "root", words)


def test_the_users_replacement_for_a_link_is_not_overwritten(project):
    small_toolkit(project)
    (set_up(project) / "include/cuda.h").unlink()
    project.write("root/include/cuda.h", "patched")
    assert_refused(project, "root", "include/cuda.h is in the way")


def test_nothing_is_written_through_the_users_link_to_the_toolkit(project):
    top = small_toolkit(project)
    shutil.rmtree(set_up(project) / "include")
    (project.path / "root/include").symlink_to(top / "include")
    assert_refused(project, "root", "include is in the way")


def test_a_folder_that_cannot_be_written_is_named(project):
    small_toolkit(project)
    (project.path / "locked").mkdir(mode=0o555)
    said = project.unprivileged(NVCCW, "setup", "locked/root").fails().said
    assert "locked/root cannot be written: permission denied" in said


@pytest.mark.parametrize(
    "args", [[], [""], ["a", "b"], ["--force"], ["--plain"], ["--plain", "a", "b"]]
)
def test_setup_takes_one_folder(project, args):
    assert "NW001" in project.nvccw("setup", *args).fails().said
    assert [path.name for path in project.path.iterdir()] == ["k.cu"]


def test_a_toolkit_without_its_runtime_draws_a_warning(project):
    project.use(project.recorder())
    assert "warning NW021" in project.nvccw("setup", "root").succeeds().said


def test_setups_at_the_same_time_agree(project):
    small_toolkit(project)
    runs = [project.start(NVCCW, "setup", "root") for _ in range(4)]
    assert [run.wait() for run in runs] == [0] * 4


def shell_command(shell):
    """Sources $SCRIPT twice, then runs $PYTHON on show.py."""
    if shell == "powershell":
        pwsh = lab.conda("powershell", "powershell") / "bin/pwsh"
        return pwsh, "-NoProfile", "-Command", f"{'. $env:SCRIPT; ' * 2} & $env:PYTHON show.py"
    lab.packages(shell)
    source = 'source "$SCRIPT"; ' if shell == "fish" else 'set -eu; . "$SCRIPT"; '
    return shell, "-c", source * 2 + "$PYTHON show.py"


@pytest.mark.parametrize(
    ("shell", "script"),
    [("dash", "sh"), ("bash", "sh"), slow("zsh", "sh"), ("fish", "fish"), ("powershell", "ps1")],
)
def test_activation_keeps_an_odd_path_as_text(project, shell, script):
    small_toolkit(project)
    # PowerShell takes a backslash in a script's path for a separator, even on Linux.
    root = set_up(project, ODD_NAME.rstrip("\\") if shell == "powershell" else ODD_NAME)
    project.write("show.py", "import json, os\nprint(json.dumps(dict(os.environ)))\n")
    env = {"SCRIPT": root / f"activate.{script}", "PYTHON": sys.executable}
    env |= {"DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": 1, "POWERSHELL_TELEMETRY_OPTOUT": 1}
    seen = json.loads(project.run(*shell_command(shell), env=env).succeeds().out)

    assert [seen[name] for name in VARIABLES] == [str(root)] * len(VARIABLES)
    assert seen["CUDACXX"] == seen["CUDA_NVCC_EXECUTABLE"] == f"{root}/bin/nvcc"
    assert seen["PATH"].startswith(f"{root}/bin:") and seen["PATH"].endswith(":/usr/bin:/bin")
    assert seen["PATH"].count(str(root)) == 1
    assert seen["LIBRARY_PATH"] == f"{root}/lib64/nvccw"
