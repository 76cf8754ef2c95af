"""The commands of pip, CMake and the README, carried to the end."""

import json

import pytest
import real
import studio

COMPILE = ["-c", "k.cu"]
V143, V145 = studio.USUAL_TOOLSETS[2022], studio.USUAL_TOOLSETS[2026]
PROGRAM = '#include <cstdio>\n__global__ void k() {}\nint main() { std::printf("%.2f", M_PI); }\n'


def home_of(vs, toolset):
    return vs.bin(toolset).partition(r"\bin")[0]


def test_the_readmes_flags_and_m_pi_build_a_program_in_a_plain_window(windows):
    real.install(windows)
    line = "-arch=sm_20", "-G0", "-fPIC", windows.write("a.cu", PROGRAM), "-o", "build/demo/a"
    said = windows.assert_repaired("NW320", *line).said
    assert "NW318" in said and windows.run(r"D:\src\build\demo\a.exe").out == "3.14"


def test_setuptools_folders_follow_the_swap(windows):
    new, fits = real.install(windows, 2026), real.install(windows, 2022)
    for vs in new, fits:
        windows.write(rf"{home_of(vs, None)}\include\which.h", f'#define WHICH "{vs.toolsets[0]}"')
    windows.write("a.cu", "#include <cstdio>\n#include <which.h>\nint main() { puts(WHICH); }")
    home = home_of(real.prompt(new), V145)
    line = "--use-local-env", rf"-I{home}\include", rf"-L{home}\lib\x64", "a.cu", "-o", "a.exe"
    assert "NW301" in windows.assert_repaired("NW308", *line).said
    assert windows.run(r"D:\src\a.exe").out.strip() == V143


@pytest.mark.parametrize(("toolsets", "used"), [([V145, V143], V143), ([V145], V145)])
def test_cmakes_own_override_does_not_keep_a_toolset_that_can_be_replaced(windows, toolsets, used):
    vs = studio.install(windows.use_recorder("13.0"), 2026, *toolsets).prompt()
    line = "--use-local-env", "-ccbin", vs.bin(), "-v", "-allow-unsupported-compiler", "-c"
    windows.nvccw(*line, windows.write("CMakeCUDACompilerId.cu")).succeeds()
    assert vs.bin(used) in windows.calls("nvcc.exe")[-1].args
    windows.nvccw(*line, "k.cu").succeeds()
    assert vs.bin() in windows.calls("nvcc.exe")[-1].args


def test_thrust_gets_the_conforming_preprocessor(windows):
    error = "preprocessor.h(20): fatal error C1189: #error:  MSVC/cl.exe with traditional "
    studio.install(windows, 2022).prompt()
    windows.use_recorder("13.2", output=error + "preprocessor is used.\r\n", status="2")
    windows.write(f"{windows.nvcc}.cured", "/Zc:preprocessor")
    result = windows.assert_repaired("note NW616", *COMPILE)
    assert "C1189" not in result.out + result.err


@pytest.mark.parametrize("name", ["O'Neil", "用户"])
def test_a_header_repair_works_under_any_users_name(windows, name):
    real.prompt(real.install(windows))
    local = rf"D:\Users\{name}\Local"
    windows.write(rf"{local}\Temp\keep")
    windows.env |= {"LOCALAPPDATA": local, "TEMP": rf"{local}\Temp", "PUBLIC": r"D:\temp"}
    source = windows.write("a.cu", "texture<float, 1> t;")
    assert "NW504" in windows.nvccw("-ptx", source).succeeds().said


def test_a_long_line_in_the_settings(windows):
    windows.use_recorder().write("nvccw.ini", f"; {'x' * 300}\nskip = {'comma, ' * 60}comma\n")
    assert windows.nvccw("--version").succeeds().err == ""


def test_build_tools_2026_and_an_arm64_toolkit(windows):
    vs = studio.install(windows.use_recorder("13.4", (1920, 1959)), 2026, edition="BuildTools")
    windows.host(studio.VSWHERE).unlink()
    windows.write(rf"{windows.env['CUDA_PATH']}\lib\arm64\cudart.lib")
    windows.standin(rf"{vs.bin(V145, 'arm64', 'arm64')}\cl.exe", (19, 50, 35717))
    assert vs.bin(V145, "arm64", "arm64") in windows.nvccw("explain", *COMPILE).succeeds().out


def test_doctor_builds_and_tries_msbuild(windows):
    vs = real.install(windows)
    windows.standin(rf"{vs.root}\MSBuild\Current\Bin\MSBuild.exe")

    def checks():
        found = json.loads(windows.nvccw("doctor", "--json").out)
        assert found["trial"]["links"], found["trial"]
        return {finding["check"]: finding for finding in found["windows"]}

    found = checks()
    assert "No CUDA toolset found" in found["integration"]["summary"]
    assert "code page" in found["system"]["summary"] and found["junction"]["summary"]

    props = windows.write(
        rf"{vs.root}\MSBuild\Microsoft\VC\v170\BuildCustomizations\CUDA 13.0.props"
    )
    assert checks()["import"]["status"] == "ok"
    call = windows.calls("msbuild.exe")[-1]
    assert call.env["CUDAPROPS"] == props and windows.host(call.args[0]).exists()


def test_run_reaches_nvcc_by_name_and_by_variable(windows):
    studio.install(windows.use_recorder(), 2022)
    windows.write(
        "build.bat", '@nvcc -c k.cu\r\n@"%CUDA_PATH%\\bin\\nvcc" -c b.cu\r\n@set Force\r\n'
    )
    result = windows.nvccw("run", "--report", "r.json", "cmd", "/c", "build.bat").succeeds()
    assert result.said.count("NW302") == 1 and "(2 files)" in result.said
    assert "nvccw.targets" in result.out
    assert json.loads(windows.host("r.json").read_text())["messages"][0]["code"] == "NW302"
