"""Flags that nvcc does not take as they were meant. Each row is a build that bare nvcc fails.

The sources are for the host, which is quick, and fail unless the flag took effect.
"""

import re
import shlex

import pytest
from lines import ORIGINS, place, share_cache

COMPILE = ["-c", "m.cpp"]
CMAKE = "-forward-unknown-to-host-compiler"


@pytest.fixture
def project(project):
    project.write("m.cpp", "int main() {}\n")
    project.write("inc/found.h", "#define FOUND 1\n")
    project.write("my inc/spaced.h", "")
    return share_cache(project.use("12.9", gcc=13))


def demand(project, condition, name="m.cpp"):
    project.write(name, f"#if !({condition})\n#error a flag was lost\n#endif\nint main() {{}}\n")


HAS_FOUND = "__has_include(<found.h>)"
FLAGS = [
    ("NW210", "-pthread -fPIC -Wall -mavx2 -ggdb3 -pipe", "_REENTRANT && __PIC__ && __AVX2__"),
    ("NW210", "-Wp,-DA=1,-DB=2 -fsanitize=address,undefined", "A + B == 3 && __SANITIZE_ADDRESS__"),
    ("NW210", "-idirafter inc --param max-unroll-times=2 -trigraphs", HAS_FOUND),
    ("NW210", f"{CMAKE} -idirafter inc", HAS_FOUND),
    ("NW214", "-isysteminc -includefound.h -xc++", "FOUND"),
    ("NW215", "-O -Iinc", f"__OPTIMIZE__ && {HAS_FOUND}"),
    ("NW215", "-O2 -Os", "__OPTIMIZE_SIZE__"),
    ("NW215", "-Os -O2", "__OPTIMIZE__ && !__OPTIMIZE_SIZE__"),
    ("NW215", f"{CMAKE} -Ofast", "__FAST_MATH__"),
    ("NW216", "-Werror -DA", "A"),
    ("NW217", "-std=gnu++1y", "__cplusplus == 201402 && !__STRICT_ANSI__"),
    ("NW217", "--std c++2a", "__cplusplus == 202002 && __STRICT_ANSI__"),
    ("NW217", "-std=14", "__cplusplus == 201402"),
    ("NW221", "-DA=1,2", "(A) == 2"),
    ("NW221", "-DA=1,-DB=2", "A + B == 3"),
    ("NW221", "-Xcompiler -Wp,-DA,-DB", "A && B"),
    (
        "NW221",
        "-Xcompiler=-fsanitize=undefined,address,-O2",
        "__SANITIZE_ADDRESS__ && __OPTIMIZE__",
    ),
    ("NW225", "--include inc/found.h --rdc=true -threads 2 -maxregcount=32", "FOUND"),
    ("NW225", f"{CMAKE} --Xcompiler -DA --gencode arch=compute_80,code=sm_80", "A"),
]


@pytest.mark.parametrize(("code", "flags", "condition"), FLAGS)
def test_a_flag_takes_effect(project, code, flags, condition):
    demand(project, condition)
    project.assert_repaired(code, *flags.split(), *COMPILE)


@pytest.mark.parametrize("origin", ORIGINS)
def test_a_kernel_builds_with_the_flags_of_a_distribution(project, origin):
    demand(project, "_REENTRANT && _FORTIFY_SOURCE == 2 && !__STRICT_ANSI__", "k.cu")
    flags = "-Os -pthread -Wformat -Werror=format-security -Wp,-D_FORTIFY_SOURCE=2 -std=gnu++17"
    args, env = place(project, origin, flags.split())
    phase = "-c" if origin == "argv" else "-ptx"
    project.assert_repaired("NW210", *args, phase, "k.cu", env=env)


@pytest.mark.parametrize(
    ("code", "line", "condition"),
    [
        ("NW218", "'-Xcompiler -DA' '-O2 -g' -c m.cpp", "A && __OPTIMIZE__"),
        ("NW218", f"{CMAKE} '-Xcompiler -DA' -c m.cpp", "A"),
        ("NW218", "'-isystem my inc' ' -DA' -c m.cpp", "A && __has_include(<spaced.h>)"),
        ("NW218", "'-DA=1 -DB=2' -c m.cpp", "A + B == 3"),
        ("NW218", "-c 'm.cpp -DA'", "A"),
        ("NW218", "-c 'm.cpp\r'", "1"),
        ("NW218", "-c 'm.cpp m.cpp'", "1"),
        ("NW221", "-DSUM(a,b)=a+b -c m.cpp", "SUM(1, 2) == 3"),
        ("NW219", "'' -c ' ' m.cpp -o m.o", "1"),
        ("NW220", "@outer.rsp -c m.cpp", "A == 3 && _REENTRANT && __has_include(<spaced.h>)"),
    ],
)
def test_words_are_cut_where_they_were_meant_to_be(project, code, line, condition):
    project.write("outer.rsp", "\ufeff'-DA=1 + 2'\r\n@inner.rsp\r\n")
    project.write("inner.rsp", r"-pthread -I my\ inc")
    demand(project, condition)
    project.assert_repaired(code, *shlex.split(line))


def test_a_dialect_of_c_goes_to_the_host_compiler(project):
    demand(project, "__STDC_VERSION__ == 199901", "m.c")
    project.assert_repaired("NW217", "-std=gnu99", "-c", "m.c")


def test_odd_text_in_a_forwarded_flag_stays_text(project):
    text = "a b,$HOME'`x`&é%"
    project.write("m.cpp", "#include <stdio.h>\nint main() { fputs(__FILE__, stdout); }")
    project.assert_repaired("NW210", f"-fmacro-prefix-map=m.cpp={text}", "m.cpp", "-o", "m")
    assert project.run("./m").out == text


@pytest.mark.parametrize("flag", ["-Werror", "-Werror=unused-variable,reorder"])
def test_a_forwarded_werror_makes_an_error(project, flag):
    project.write("m.cpp", "int main() { int idle; }")
    assert "[-Werror=unused-variable]" in project.nvccw("-Wall", flag, *COMPILE).fails().err


@pytest.fixture
def libraries(project):
    """Only a program that is linked with the whole of libloud prints."""
    project.write("loud.cpp", '#include <stdio.h>\nstatic int n = puts("linked");')
    project.run("g++", "-c", "-fPIC", "m.cpp", "loud.cpp").succeeds()
    project.run("ar", "rc", "libloud.a", "loud.o").succeeds()
    project.run("g++", "-shared", "loud.o", "-o", "libloud.so.1.2").succeeds()


@pytest.mark.parametrize(
    ("code", "flags", "shown"),
    [
        ("NW211", "'-Wl,-rpath,$ORIGIN/a b&c'", "$ORIGIN/a b&c"),
        ("NW211", "-Wl,-rpath -Wl,/apart -znow", "/apart"),
        ("NW211", "-rpath '/a,\"b\"' -z now", '/a,"b"'),
        ("NW211", "-Wl,--whole-archive libloud.a -Wl,--no-whole-archive", "linked"),
        (
            "NW211",
            "-L. -Wl,-Bstatic,--whole-archive -lloud -Wl,--no-whole-archive,-Bdynamic",
            "linked",
        ),
        ("NW211", "-forward-unknown-to-host-linker -Wl,-z,now", "NOW"),
        ("NW212", "-Xlinker=-pthread,-Wl,-z,now", "NOW"),
        ("NW213", "-Xlinker=--no-as-needed ./libloud.so.1.2", "linked"),
        ("NW221", "-Xcompiler -Wl,-rpath,/comma,-z,now", "/comma"),
    ],
)
@pytest.mark.usefixtures("libraries")
def test_the_linker_gets_its_flags(project, code, flags, shown):
    project.assert_repaired(code, "--no-device-link", "m.o", *shlex.split(flags), "-o", "m")
    assert shown in project.run("readelf", "-d", "m").out + project.run("./m").succeeds().out


def test_device_code_in_a_whole_archive_is_still_linked(project):
    project.write("twice.cu", "__device__ int twice(int n) { return 2 * n; }")
    project.write(
        "k.cu", "__device__ int twice(int);\n__global__ void k(int *p) { *p = twice(1); }"
    )
    project.bare("-dc", "k.cu").succeeds()
    project.bare("-rdc=true", "-lib", "twice.cu", "-o", "libtwice.a").succeeds()
    whole = ["-Wl,--whole-archive", "libtwice.a", "-Wl,--no-whole-archive"]
    project.assert_repaired("NW211", "m.cpp", "k.o", *whole)


@pytest.mark.parametrize("flags", ["--compress-mode size", f"{CMAKE} -compress-mode=size"])
def test_a_new_flag_that_changes_only_size_is_dropped(project, flags):
    project.use("12.4").assert_repaired("NW222", *flags.split(), *COMPILE)


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("-Ofc=max", "NW222: -Ofc=max came with CUDA 12.9"),
        (f"{CMAKE} -static-global-template-stub false", "NW222: .* came with CUDA 12.8"),
        ("-deviceemu", "NW223: -deviceemu, which ran kernels on the CPU"),
        ("-use_fast_maths", "NW224: .* no option -use_fast_maths"),
        ("@absent.rsp", "NW220: cannot read the file in @absent.rsp"),
    ],
)
def test_a_flag_without_a_repair_is_explained(project, flags, words):
    assert re.search(words, project.use("12.4").nvccw(*flags.split(), *COMPILE).fails().said)


@pytest.mark.parametrize(
    "line",
    [
        "-Xcompiler -pthread -Xptxas -O1 -Xlinker -Map -Xcompiler -Os,-Werror -c m.cpp",
        "-fmad=false -ftemplate-depth=200 -m64 -maxrregcount 32 -Wreorder -O 2 -t2 -c m.cpp",
        "-Werror all-warnings -Werror=reorder -isystem=inc -c m.cpp",
        "-DA=1,B=2 '-DC=1\\,2' '-DD=\"-G0 -pthread\"' '-Ia -Ib' -c m.cpp",
        f"{CMAKE} -fPIC -Wl,-z,now -isysteminc --include=inc/found.h -use-fast-math -c m.cpp",
        "-c 'm.cpp copy.cpp' -o 'libm.so.1'",
        "-c @at.cpp -o m.o",
        "--version -pthread '' libz.so.1 @absent --gencode",
    ],
)
def test_a_working_line_is_left_alone(project, line):
    for name in "m.cpp copy.cpp", "@at.cpp":
        project.write(name, "")
    project.assert_left_alone(*shlex.split(line))


@pytest.mark.parametrize("flag", ["-DFLAGS=-O2 -DNDEBUG", "-DA=1,B=2", "-Xlinker=-pthread"])
def test_an_ordinary_mistake_is_not_blamed_on_a_flag(project, flag):
    project.write("m.cpp", "int main() { typo; }")
    assert project.nvccw(flag, *COMPILE).fails().said == ""
