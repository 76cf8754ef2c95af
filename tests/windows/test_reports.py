"""The five public reports that nvccw started from, each with its command line.

CUDA 13.0 is NVIDIA's nvcc.exe. The older toolkits cannot be had, and are recorders.
"""

import pytest
import studio

# Report A's, for today's GPUs.
LINE_A = (
    r"-gencode=arch=compute_75,code=\"sm_75,compute_75\" --use-local-env -ccbin {bin} "
    r'-I"./" -I"../../common/inc" -G --keep-dir "x64\Debug" -maxrregcount=0 --machine 64 --compile '
    r'-g -Xcompiler "/EHsc /nologo /Od /Zi /MTd " -o "x64/Debug/k.cu.obj" "D:\src\k.cu"'
)
LINE_D = (
    r"-gencode=arch=compute_75,code=\"sm_75,compute_75\" --use-local-env -ccbin {bin} -x cu -G "
    r"--keep --keep-dir x64\Debug -maxrregcount=0 --machine 64 --compile -cudart static -g -D_MBCS "
    r'-Xcompiler "/EHsc /W0 /nologo /Od /FdDebug\vc142.pdb /FS /Zi /RTC1 /MDd " '
    r'-o Debug\k.cu.obj "{project}\k.cu"'
)
LINE_E = (
    r"-gencode=arch=compute_61,code=\"sm_61,compute_61\" --use-local-env -ccbin {bin} -x cu -G "
    r'--keep-dir x64\Debug -maxrregcount=0 --machine 64 --compile -cudart static -g -D"WIN32" '
    r'-Xcompiler "/EHsc /W3 /nologo /Od /Fdx64\Debug\vc141.pdb /FS /Zi /RTC1 /MDd " '
    r'-o x64\Debug\kernel.cu.obj "D:\src\kernel.cu"'
)
CALLER = (
    "#include <cublas_v2.h>\n__global__ void kernel() { cublasHandle_t h; cublasCreate(&h); }\n"
)


def fill(line, vs, **more):
    return line.format(bin=f'"{vs.bin()}"', **more)


def culprit_of_silence(windows, line):
    bare = windows.bare(raw=line).fails()
    assert (bare.out + bare.err).strip() in ("", "k.cu")
    return windows.nvccw(raw=line).fails().said


@pytest.fixture
def cuda_13(windows):
    windows.write(r"x64\Debug\old.obj")
    return studio.install(windows.use_nvidia(), 2022).prompt()


def test_a_names_the_folder_that_only_an_administrator_can_write(windows):
    vs = studio.install(windows.use_recorder("4.2", (1400, 1600), status="1"), 2010).prompt()
    windows.host(".").chmod(0o555)
    said = culprit_of_silence(windows, fill(LINE_A, vs))
    assert "NW110" in said
    assert r"D:\src is not writable" in said


def test_a_names_the_file_that_an_administrator_left(windows):
    vs = studio.install(windows.use_recorder("4.2", (1400, 1600), status="1"), 2010).prompt()
    windows.host(windows.write(r"x64\Debug\k.cu.obj")).chmod(0o444)
    assert "k.cu.obj (-o) is not writable" in culprit_of_silence(windows, fill(LINE_A, vs))


def test_a_names_a_broken_autorun(windows, cuda_13):
    windows.set_autorun("exit 1")
    said = culprit_of_silence(windows, fill(LINE_A, cuda_13))
    assert "NW316" in said and "[exit 1]" in said and "reg delete" in said


def test_a_names_a_mute_compiler(windows, cuda_13):
    windows.write(rf"{cuda_13.bin()}\cl.exe.silent", "yes")
    assert r"cl.exe) fails without a message" in culprit_of_silence(windows, fill(LINE_A, cuda_13))


def test_a_blames_nothing_that_works(windows):
    vs = studio.install(windows.use_recorder(status="1"), 2022).prompt()
    assert "all work" in culprit_of_silence(windows, fill(LINE_A, vs))


def test_b_the_rules_of_2008_name_the_x86_compiler_for_every_target(windows):
    vs = studio.install(windows.use_recorder("3.2", None), 2008)
    line = "-ccbin", vs.bin(None, "x86", "x86"), "--machine", "64", "-G", "--compile", "k.cu"
    windows.bare(*line)
    assert "INCLUDE" not in windows.calls("nvcc.exe")[-1].env
    windows.nvccw(*line).succeeds()
    call = windows.calls("nvcc.exe")[-1]
    assert {vs.bin(), "-G0", "--use-local-env", "2008"} <= set(call.args)
    assert call.env["INCLUDE"].startswith(vs.root)


def test_b_an_override_is_honoured_and_named_if_the_build_fails(windows):
    error = 'type_traits(1177): error: identifier "__builtin_launder" is undefined\r\n'
    windows.use_recorder("11.0", (1700, 1929), output=error, status="1")
    vs = studio.install(windows, 2022).prompt()
    line = "-allow-unsupported-compiler", "-c", "k.cu"
    assert "Visual Studio" not in windows.bare(*line).fails().err
    said = windows.nvccw(*line).fails().said
    assert "NW307: the likely cause is MSVC 19.44" in said
    assert windows.calls("nvcc.exe")[-1].env["PATH"].startswith(vs.bin())
    assert "NW301" in windows.nvccw(*line[1:]).fails().said


def test_c_g0_turns_device_debugging_on_in_any_toolkit(windows, cuda_13):
    windows.assert_repaired("NW103", "-G0", "-ptx", "k.cu")
    assert ", debug" in windows.host("k.ptx").read_text()

    studio.install(windows, 2008).prompt()
    windows.use_recorder("4.0", (1400, 1600)).use_recorder("8.0", (1500, 1900))
    for release, written, wanted in ("4.0", "-G", "-G0"), ("8.0", "-G0", "-G"):
        windows.nvccw(written, "-c", "k.cu", env={"NVCCW_TOOLKIT": release}).succeeds()
        call = windows.calls("nvcc.exe")[-1]
        assert (f"v{release}" in call.program, call.args[0]) == (True, wanted)


@pytest.mark.parametrize("project", [r"D:\src", r"D:\my project"])
def test_d_the_pdb_lands_under_the_project(windows, cuda_13, project):
    windows.write(rf"{project}\k.cu", windows.host("k.cu").read_bytes())
    windows.cwd = project
    windows.write(r"D:\System32\file"), windows.write(r"Debug\file")
    windows.set_autorun(r"cd /d D:\System32")
    line = fill(LINE_D, cuda_13, project=project)
    bare = windows.bare(raw=line.replace("--keep ", "")).fails()
    assert r"C1041: cannot open program database 'D:\System32\Debug\vc142.pdb'" in bare.out

    outputs = [windows.host(p) for p in (r"Debug\vc142.pdb", r"Debug\k.cu.obj", r"x64\Debug\k.ptx")]
    # MSBuild starts nvccw through the same shell, and the import names the project.
    for start in {}, {"cwd": r"D:\System32", "env": {"NVCCW_PROJECT_DIR": project}}:
        assert "NW315" in windows.nvccw(raw=line, **start).succeeds().said
        for file in outputs:
            file.unlink()
    assert [file.name for file in windows.host(r"D:\System32").iterdir()] == ["file"]


def test_d_paths_that_the_line_leaves_unsaid(windows, cuda_13):
    windows.write(r"D:\System32\file")
    windows.set_autorun(r"cd /d D:\System32")
    windows.assert_repaired("NW315", "-c", "k.cu", "-Xcompiler", "/Zi")
    assert windows.host("k.obj").exists() and windows.host("vc140.pdb").exists()


def install_9_2(windows, stamp):
    vs = studio.install(windows.use_recorder("9.2", (1600, 1916)), 2017).prompt()
    library = f'!<arch>\n\0/FAILIFMISMATCH:"_MSC_VER={stamp}" \0'
    windows.write(rf"{windows.env['CUDA_PATH']}\lib\x64\cublas_device.lib", library)
    windows.write("kernel.cu", CALLER)
    return vs


def test_e_one_line_about_the_stamp(windows):
    said = windows.nvccw(raw=fill(LINE_E, install_9_2(windows, 1600))).fails().said
    assert "NW403" in said and "_MSC_VER=1600" in said and len(said.splitlines()) == 2
    assert not [call for call in windows.calls("nvcc.exe") if "--compile" in call.args]


def test_e_gets_its_three_settings(windows):
    install_9_2(windows, 1900)
    assert "NW401" in windows.nvccw("-arch=sm_61", "kernel.cu").succeeds().said
    args = windows.calls("nvcc.exe")[-1].args
    assert args[-3:] == ["-rdc=true", "-lcublas_device", "-lcudadevrt"]
