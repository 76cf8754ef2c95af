"""The guarantees of the retry loop."""

import shutil
import subprocess

import lab
import pytest
from project import NVCCW

PTX = ["-ptx", "k.cu"]
OLD = "void wait() { cudaThreadSynchronize(); }\n"
UNUSED = "void f() { int never_used; }\n"
CLASH = "#include <iterator>\nusing namespace std;\nint size;\n"
FRENCH, ENGLISH = {"LANGUAGE": "fr"}, {"LANGUAGE": "C"}


@pytest.fixture
def project(project):
    """Counts the runs of nvcc, through a launcher."""
    log = project.base / "runs"
    counter = f'#!/bin/sh\necho >>{log}\nexec "$@"\n'
    project.env["NVCCW_LAUNCHER"] = project.write(project.base / "count", counter, executable=True)

    def take_runs():
        count = len(log.read_text())
        log.unlink()
        return count

    project.take_runs = take_runs
    return project.use("13.2")


def fails_until_repaired(project, first, second=""):
    """A stand-in that runs the Python in `first` and fails, or with a shim runs `second`."""
    body = f"""import time
def say(text, stream=2): os.write(stream, text.encode())
OLD = 'k.cu(9): error: identifier "cudaThreadExit" is undefined\\n'
if "-c" not in sys.argv: sys.exit()
if any("shims" in word for word in sys.argv):
    {second}
    sys.exit()
{first}
sys.exit(2)"""
    return project.use(project.recorder("13.0", body))


def test_a_build_that_succeeds_prints_no_error_whichever_comes_first(project):
    source = "void g() { const struct textureReference *r; cudaGetTextureReference(&r, 0);"
    project.write("k.cu", source + "cudaBindTexture(0, r, 0, 0); }")
    result = project.nvccw(*PTX).succeeds()
    assert "NW504" in result.said and result.err.strip() == result.said


def test_no_part_of_an_error_is_shown_however_it_is_written(project):
    pieces = ["k.cu: In function 'f':\n", "k.cu(9): err", "or: identifier "]
    first = f"for piece in {pieces}: say(piece); time.sleep(0.001)\n"
    first += "say('\"cudaThreadExit\" is undefined\\n'); time.sleep(1); say('1 error\\n', 1)"
    result = fails_until_repaired(project, first).nvccw("-c", "k.cu").succeeds()
    assert result.err.strip() == result.said and result.out == ""


def test_a_warning_that_was_shown_before_the_error_is_not_shown_again(project):
    def warning(name):
        return f"say('k.cu(1): warning: {name}\\n  int x;\\n      ^\\n\\n')"

    first = f"{warning('early')}; time.sleep(1); {warning('untrue')}; say(OLD)"
    fails_until_repaired(project, first, f"{warning('early')}; {warning('late')}")
    err = project.nvccw("-c", "k.cu").succeeds().err
    assert [err.count(word) for word in ("early", "late", "untrue", "int x")] == [1, 1, 0, 2]


def test_real_warnings_are_those_of_the_attempt_that_succeeded(project):
    project.write("k.cu", UNUSED)
    expected = project.bare(*PTX).succeeds().err
    project.write("k.cu", UNUSED + OLD)
    result = project.nvccw(*PTX).succeeds()
    assert "never_used" in expected and result.err.replace(f"{result.said}\n", "") == expected


def test_an_error_after_megabytes_of_others_is_still_repaired_unseen(project):
    first = (
        "say('k.cu(1): error: ' + 'x' * 99 + '\\n'); sys.stderr.write(('  y' * 30 + '\\n') * 50000)"
    )
    first += "; sys.stderr.flush(); say(OLD)"
    result = fails_until_repaired(project, first).nvccw("-c", "k.cu").succeeds()
    assert result.err.strip() == result.said


def test_one_failure_yields_every_repair_that_it_supports(project):
    source = "texture<float> t;\nint f(cudaDeviceProp p) { return p.clockRate; }\n"
    project.write("k.cu", OLD + source + "__global__ void k(float *p) { *p = __shfl(*p, 0); }")
    said = project.nvccw(*PTX).succeeds().said
    assert all(code in said for code in ("NW501", "NW502", "NW504", "NW505"))
    assert project.take_runs() == 2


@pytest.mark.parametrize(
    "mistake",
    [
        "int x = typo;",
        "#ifdef __CUDA_ARCH__\nint x = typo;\n#endif",  # it shows only once the first pass succeeds
    ],
)
def test_a_failure_shows_only_the_error_that_is_left(project, mistake):
    project.write("k.cu", OLD + mistake)
    result = project.nvccw("-c", "k.cu").fails()
    assert "NW501" in result.said and result.err.count('"typo" is undefined') == 1
    assert 'cudaThreadSynchronize" is undefined' not in result.err


@pytest.mark.parametrize(
    "rest",
    [
        "#include <optional>\noptional<int> f() { return size; }",
        "#include <cuda/std/cstdint>\nint f() { return size; }",
        "namespace own { int size; }\nusing namespace own;\nint f() { return size; }",
    ],
    ids=["new errors", "a header refuses", "the error stays"],
)
def test_a_guess_that_does_not_help_is_withdrawn(project, rest):
    project.write("k.cu", CLASH + rest)
    assert project.nvccw(*PTX) == project.bare(*PTX).fails()


def test_the_other_repairs_stay_when_a_guess_is_withdrawn(project):
    project.write("k.cu", f"{OLD}#include <optional>\n{CLASH}optional<int> f() {{ return size; }}")
    result = project.nvccw(*PTX).fails()
    assert "NW501" in result.said and "NW514" not in result.said
    assert result.err.count("error:") == 1 and "is ambiguous" in result.err


def test_a_guess_that_helps_stays_beside_the_users_own_error(project):
    project.write("k.cu", CLASH + "int f() { return size; }\nint x = typo;")
    result = project.nvccw(*PTX).fails()
    assert "NW514" in result.said and "typo" in result.err and "ambiguous" not in result.err


THROWS = "void f() throw(int) {}\n"


@pytest.mark.parametrize(
    ("mistake", "more", "shown"),
    [
        ("void missing(); int main() { missing(); }", [], "missing()"),
        ("int main() {}", ["-lnosuch"], "-lnosuch"),
        ("", ["-c", "typo.cpp"], "oops"),
        ("int main() { return typo; }", ["-c"], "typo"),
    ],
)
def test_a_guess_that_helps_stays_whatever_fails_next(project, mistake, more, shown):
    project.write("old.cpp", THROWS + mistake)
    project.write("typo.cpp", "int n = oops;")
    result = project.nvccw("old.cpp", *more).fails()
    assert "NW514" in result.said and shown in result.err and "does not allow" not in result.err


def test_a_mistake_that_shows_inside_a_shim_is_shown(project):
    project.write(
        "k.cu", "texture<float, 2> t; __global__ void k(float *x) { *x = tex2D(t, 1.f); }"
    )
    result = project.nvccw(*PTX).fails()
    assert "NW504" in result.said and "not a template" not in result.err


def test_a_header_from_a_pipe_is_not_read_twice(project):
    project.write("k.cu", OLD)
    said = project.nvccw("-include", "/dev/stdin", *PTX, stdin="int q;").fails().said
    assert "stdin or a pipe" in said


def test_a_repair_that_cures_nothing_is_not_reported(project):
    project.write("k.cu", "namespace own {}\nvoid f() { own::cudaThreadExit(); }")
    assert project.nvccw(*PTX) == project.bare(*PTX).fails()


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("k.cu", 'void f() { say("error: \\"cudaThreadExit\\" is undefined", typo); }'),
        ("k.cu", 'static_assert(false, "\\"cudaThreadExit\\" is gone");'),
        ("k.cu", 'int g(int);\nint x = g(/* cuCtxCreate_v4 */) + sizeof "cuCtxCreate_v4";'),
        ("k.cpp", "int x = 1 +; // k<<<1, 1>>>(); error: 'threadIdx' was not declared"),
        ("k.cpp", "#warning 'cudaThreadExit' is old\nint x = typo;"),
        ("k.cpp", "#error 'cudaThreadExit' is old"),
    ],
)
def test_the_sources_own_text_is_no_evidence(project, name, source):
    project.write(name, source + "\n")
    assert project.nvccw("-c", name).fails().said == ""
    assert project.take_runs() == 1


@pytest.mark.parametrize("flags", ["-M", "-MM -MF k.d", "-M -o k.d", "-MD -MF k.d -ptx"])
def test_a_dependency_pass_is_repaired_and_lists_each_file_once(project, flags):
    project.write("own.h", "")
    project.write("k.cu", '#include "own.h"\n#include <math_functions.hpp>\n')
    project.write("first.cu", '#include "own.h"\n')
    sources = ["first.cu", "k.cu"] if flags == "-M" else ["k.cu"]
    result = project.assert_repaired("NW509", *flags.split(), *sources)
    listed = (project.path / "k.d").read_text() if "k.d" in flags else result.out
    assert listed.count("own.h") == len(sources) and "error" not in result.err


@pytest.mark.parametrize(
    ("flags", "source"), [("-MMD -ptx", "k.cu"), ("-Xcompiler -MMD,-MF,k.d -c", "k.cpp")]
)
def test_make_still_works_once_the_cache_is_deleted(project, flags, source):
    project.write(source, f"#include <cuda_runtime.h>\n{OLD}")
    project.write("Makefile", f"k.o: {source}\n\t{NVCCW} {flags} $< -o $@\n-include k.d\n")
    project.run("make").succeeds()
    assert "shims" in (project.path / "k.d").read_text()
    shutil.rmtree(project.base / "home/.cache")
    project.run("make", "--question").succeeds()


def test_a_result_on_stdout_is_not_written_twice(project):
    project.write("k.cpp", "int once;\n#include <math_functions.hpp>\n")
    result = project.nvccw("-E", "k.cpp").fails()
    assert "error NW509" in result.said and "writes to stdout" in result.said
    assert result.out.count("once") == 1 and project.take_runs() == 1


PROGRAM = """#include <stdio.h>
int main(void) {
    fputs("x", fopen("ran", "a"));
    fputs("p.c(1): error: identifier \\"cudaThreadExit\\" is undefined\\n", stderr);
    return 3;
}"""


@pytest.mark.parametrize("line", ["p.c", "-odir out p.c", "-o out/p p.c", "./prebuilt"])
def test_a_program_that_fails_is_run_once(project, line):
    project.write("p.c", PROGRAM)
    project.run("gcc", "p.c", "-o", "prebuilt").succeeds()
    (project.path / "out").mkdir()
    result = project.nvccw("--run", *line.split(), env=FRENCH)
    assert (result.status, result.said) == (3, "") and "cudaThreadExit" in result.err
    assert (project.path / "ran").read_text() == "x"


def test_a_build_for_run_is_repaired_before_the_program_starts(project):
    project.write("a.out", "left by an earlier build")
    project.write("p.cpp", "#include <math_functions.hpp>\n" + PROGRAM)
    result = project.nvccw("--run", "p.cpp")
    assert result.status == 3 and "NW509" in result.said and "fatal error" not in result.err
    assert (project.path / "ran").read_text() == "x"


@pytest.fixture
def french(project):
    major = project.run("gcc", "-dumpversion").out.strip()
    lab.packages(f"gcc-{major}-locales")
    project.env |= FRENCH
    for program in "gcc", "ld":
        if project.run(program, "--help").out == project.run(program, "--help", env=ENGLISH).out:
            pytest.skip(f"this system has no French messages for {program}")
    return project


@pytest.mark.parametrize(
    ("code", "flags", "source"),
    [
        ("NW651", "-shared", "int count;\nint next() { return ++count; }"),
        ("NW501", "-c", f"#include <cuda_runtime.h>\n{OLD}"),
        ("NW509", "-c", "#include <math_functions.hpp>"),
    ],
)
def test_a_repair_works_in_any_language(french, code, flags, source):
    french.write("k.cpp", source)
    result = french.assert_repaired(code, flags, "k.cpp")
    assert result.err.strip() == result.said


def test_the_user_reads_their_own_language_and_gets_the_advice(french):
    french.write("k.cpp", "#include <helper_cuda.h>\n")
    bare, result = french.bare("-c", "k.cpp").fails(), french.nvccw("-c", "k.cpp").fails()
    assert "erreur" in bare.err and result.err == f"{bare.err}{result.said}\n"
    assert "NW645" in result.said


def test_an_error_of_nvccs_own_needs_no_run_in_english(french):
    french.write("k.cu", "int x = typo;")
    french.nvccw(*PTX).fails()
    assert french.take_runs() == 1


@pytest.fixture
def glibc(project):
    """The flags that give CUDA 12.9 a copy of Debian 13's headers, with which it clashes."""
    root = lab.debian("trixie", "libc6", "libc6-dev")
    if not root:
        pytest.skip("a new glibc comes from Debian's archive, and apt has no mirror of it")
    shutil.copytree(root / "usr/include", project.path / "libc", symlinks=True)
    project.use("12.9").write("other.cu", "__global__ void other() {}")
    flags = [
        "-arch=sm_80",
        "-isystem",
        next(project.path.glob("libc/*-linux-gnu")),
        "-isystem",
        "libc",
    ]
    assert "NW230" in project.nvccw(*flags, *PTX).succeeds().said
    assert project.take_runs() == 2
    return flags


def test_the_glibc_clash_costs_one_failure_for_a_toolchain(project, glibc):
    project.nvccw(
        *glibc, "-Iown", "-DOWN", "-O2", "-Xcompiler=-fPIC", "-ptx", "other.cu"
    ).succeeds()
    assert project.take_runs() == 1
    assert "NW230" in project.nvccw("explain", *glibc, "-ptx", "other.cu").out


def test_the_glibc_repair_is_kept_from_commands_that_work_without_it(project, glibc):
    project.assert_left_alone("-arch=sm_80", *PTX)
    project.assert_left_alone(*glibc, "-U_GNU_SOURCE", *PTX)
    project.assert_left_alone(*glibc, "-M", "k.cu")
    header = next(project.path.glob("libc/*/bits/mathcalls.h"))
    lines = header.read_text().splitlines(keepends=True)
    header.write_text(
        "".join(line for line in lines if "(cospi," not in line and "(sinpi," not in line)
    )
    project.assert_left_alone(*glibc, *PTX)


def test_a_source_that_was_fixed_loses_its_repair_at_once(project):
    project.write("k.cu", OLD)
    project.nvccw(*PTX).succeeds()
    project.write("k.cu", OLD.replace("Thread", "Device"))
    project.assert_left_alone(*PTX)


def test_explain_does_not_claim_that_a_command_will_work(project):
    project.write("k.cu", OLD)
    assert "nvcc was not run" in project.nvccw("explain", *PTX).succeeds().out


def test_a_failed_write_fails_only_a_command_whose_result_it_was(project):
    def status(compiler, *args):
        with open("/dev/full", "wb") as full:
            return project.start(compiler, *args, stdout=full, stderr=subprocess.STDOUT).wait()

    project.write("k.cpp", "#warning long\n" * 2000)
    assert status(NVCCW, "-E", "k.cpp") == status(project.nvcc, "-E", "k.cpp") == 1
    assert status(NVCCW, "-M", "k.cpp") == 1
    assert status(NVCCW, "-c", "k.cpp") == status(project.nvcc, "-c", "k.cpp") == 0
    assert (project.path / "k.o").exists()
