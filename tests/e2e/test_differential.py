"""What bare nvcc passes, nvccw must leave alone: nvcc gets the same arguments and variables, and
the files, stdout, stderr and status are the same. tests/spy.py says how those are observed."""

import itertools
import shlex

import lab
import lookalikes
import pytest
import spy
from commands import CUDA_INPUTS, FILES, HOST_INPUTS, Commands
from lines import share_cache
from project import NVCCW, slow

# The sanitizers would double the time of thousands of short runs.
FAST_NVCCW = lab.ROOT / "build/nvccw" if NVCCW.parent.name == "sanitized" else NVCCW


@pytest.fixture
def project(project):
    project.env["CUDA_VISIBLE_DEVICES"] = ""  # so that -arch=native means the same everywhere
    return share_cache(project)


def run(project, nvcc, command, dry_run):
    trace = spy.trace(project, nvcc, *command.args, env=command.env, dry_run=dry_run)
    if "t" in command.options:  # threads print in any order, even within a line
        trace.out, trace.err = sorted(trace.out), sorted(trace.err)
    return trace


def valid_commands(project, commands, count, dry_run):
    """Yields `count` commands that bare nvcc passes, each with its trace."""
    for name, text in FILES.items():
        project.write(name, text)
    project.run("g++", "-c", "m.cpp", "-o", "main.o").succeeds()
    valid = 0
    for command in itertools.islice(commands, 3 * count):
        for name, text in command.files.items():
            project.write(name, text)
        bare = run(project, project.nvcc, command, dry_run)
        if bare.status == 0:
            yield command, bare
            valid += 1
        if valid == count:
            break
    assert valid == count


def compare(project, commands, count, dry_run=False):
    """Returns the options that the valid commands had."""
    options, failures = set(), []
    for command, bare in valid_commands(project, commands, count, dry_run):
        options |= command.options
        ours = run(project, FAST_NVCCW, command, dry_run)
        differences = bare.differences(ours)
        # A dry run also passes some commands that cannot work, and nvccw may repair those.
        if differences and run(project, project.nvcc, command, dry_run=False).status == 0:
            failures.append("\n    ".join([str(command), *differences]))
    assert not failures, f"{len(failures)} of {count} differ:\n" + "\n".join(failures[:10])
    return options


@pytest.mark.slow
@pytest.mark.parametrize("release", ["12.0", "12.9", "full", "13.2"])
def test_random_commands_by_dry_run(project, release):
    """The spy adds --dryrun inside nvcc. If nvccw saw it, it would skip some of its rules."""
    project.use(release, gcc=11 if release == "12.0" else None)
    commands = Commands(project, f"dry {release}", CUDA_INPUTS + HOST_INPUTS)
    used = compare(project, commands, 500, dry_run=True)
    # These need QNX, or exclude a dry run or an input.
    unused = {option.short for option, _ in commands.entries} - used
    assert unused <= {"qpp-config", "fdevice-time-trace", "hls"}


@pytest.mark.parametrize("release", [slow("12.9"), "full"])
@pytest.mark.parametrize(
    ("inputs", "count"), [slow(CUDA_INPUTS, 8), (HOST_INPUTS, 30)], ids=["cuda", "host"]
)
def test_random_commands_for_real(project, release, inputs, count):
    compare(project, Commands(project.use(release), f"{count} {release}", inputs), count)


def test_the_comparison_sees_a_repair_in_a_dry_run(project):
    """nvccw creates no folder for a dry run that it knows of."""
    project.use("full")
    args = "-fPIC", "-c", "k.cu", "-o", "absent/k.o"
    bare, ours = (spy.trace(project, nvcc, *args, dry_run=True) for nvcc in (project.nvcc, NVCCW))
    parts = [line.partition(":")[0] for line in bare.differences(ours)]
    assert parts == ["status", "err", "calls", "file absent"]


def test_the_comparison_sees_a_variable_and_an_object(project):
    project.use("full").write("m.c", "int n = N;")
    one, two = (
        spy.trace(project, project.nvcc, "-c", "m.c", env={"NVCC_APPEND_FLAGS": flag})
        for flag in ("-DN=1", "-DN=2")
    )
    parts = [line.partition(":")[0] for line in one.differences(two)]
    assert parts == ["call 0, $NVCC_APPEND_FLAGS", "file m.o"]


SOURCES = lookalikes.OLD | lookalikes.DEVICE_CUBLAS


@pytest.mark.slow
@pytest.mark.parametrize(("release", "flags", "source"), SOURCES.values(), ids=SOURCES)
def test_a_valid_source_that_resembles_a_broken_one(project, release, flags, source):
    project.use(release).write("k.cu", source)
    for name in "nvToolsExt.h", "texture_fetch_functions.h":
        project.write(f"own/{name}", "")
    project.assert_left_alone(*shlex.split(flags), "-MD", "-MF", "k.d", "k.cu")


PROGRAM = {
    "twice.cuh": "__device__ int twice(int);\n",
    "twice.cu": '#include "twice.cuh"\n__device__ int twice(int x) { return 2 * x; }\n',
    "main.cu": """#include "twice.cuh"
__global__ void kernel(int *p) { int unused; *p = twice(*p); }
int main() { return sizeof GREETING != sizeof "a b"; }
""",
}

# The probe must fail, although nvccw could repair it.
CMAKE = """cmake_minimum_required(VERSION 3.25)
set(CMAKE_CUDA_ARCHITECTURES 80)
project(app CUDA)
include(CheckSourceCompiles)
check_source_compiles(CUDA "int main() { cudaThreadSynchronize(); }" HAS_THREAD_SYNCHRONIZE)
set(CMAKE_CUDA_SEPARABLE_COMPILATION ON)
add_library(twice STATIC twice.cu)
add_executable(app main.cu)
target_compile_definitions(app PRIVATE "GREETING=\\"a b\\"")
target_compile_options(app PRIVATE -Wall -pthread -Xcompiler=-O1,-g)
target_include_directories(app SYSTEM PRIVATE .)
target_link_libraries(app twice)
"""

MESON = """project('app', 'cpp', 'cuda', default_options: ['cuda_std=c++17'])
executable('app', 'main.cu', 'twice.cu',
           cuda_args: ['-DGREETING="a b"', '-rdc=true'], link_args: '-rdc=true')
"""

MAKEFILE = """export NVCC_APPEND_FLAGS = -arch=sm_80
build/app: build/main.o build/libtwice.a
\t$(CUDACXX) $^ -Xlinker -rpath,/lib -o $@
build/lib%.a: build/%.o
\t$(CUDACXX) -lib $< -o $@
build/%.o: %.cu
\tmkdir -p build && $(CUDACXX) -O2 -lineinfo '-DGREETING="a b"' -MMD -MP -dc $< -o $@
"""

# Each has its file, the command that configures, the files that hold the results of that, and the
# command that builds.
BUILDS = {
    "cmake": (
        {"CMakeLists.txt": CMAKE},
        "cmake -B build",
        "build/CMakeCache.txt build/CMakeFiles/*/CMakeCUDACompiler.cmake",
        "make -C build",
    ),
    "meson": (
        {"meson.build": MESON, "tools.in": "[binaries]\ncuda = 'NVCC'\n"},
        'sed "s|NVCC|$CUDACXX|" tools.in >tools && meson setup --native-file tools build',
        "build/build.ninja",
        "ninja -C build -j1",
    ),
    "make": ({"Makefile": MAKEFILE}, "true", "Makefile", "make"),
}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("system", "release"), [("cmake", "full"), ("meson", "full"), ("make", "12.9")]
)
def test_a_whole_project(project, system, release):
    lab.packages("make", "meson", "ninja-build")
    project.use(release).put_on_path(lab.conda("cmake-4", "cmake=4") / "bin")
    files, configure, results, build = BUILDS[system]
    for name, text in (PROGRAM | files).items():
        project.write(name, text)

    def configure_and_build(nvcc):
        """The two ways differ in the compiler's path, which the results name."""
        env = {"CUDACXX": nvcc}
        project.run("sh", "-c", f"rm -rf build && {configure}", env=env).succeeds()
        found = project.run("sh", "-c", f"cat {results}").succeeds().out
        built = spy.trace(project, *build.split(), env=env, keep=True)
        assert built.status == 0 and len(built.calls) >= 3, built.out + built.err
        project.run("build/app").succeeds()
        built.out = built.out.replace(str(nvcc), "NVCC")
        for call in built.calls:
            del call.env["CUDACXX"]
        for name in "build/.ninja_log", "build/.ninja_deps":  # they hold times
            built.files.pop(name, None)
        return found.replace(str(nvcc), "NVCC"), built

    bare_found, bare = configure_and_build(project.nvcc)
    our_found, ours = configure_and_build(FAST_NVCCW)
    assert our_found == bare_found
    bare.assert_same(ours)
