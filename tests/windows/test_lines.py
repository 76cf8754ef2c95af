"""The lines that MSBuild and CMake write, given to NVIDIA's nvcc.exe."""

import pytest
import studio

COMPILE = ["-c", "k.cu"]


@pytest.fixture
def prompt(windows):
    studio.install(windows, 2022).prompt()
    return windows.use_nvidia()


def cl_flags(windows):
    return windows.calls("cl.exe")[-1].args


@pytest.mark.parametrize(
    "code, raw, pdb",
    [
        ("NW110", r'-Xcompiler "/nologo /Fdx64\Debug\vc143.pdb /Zi "', r"x64\Debug\vc143.pdb"),
        ("NW110", r"-Xcompiler=-Zi -Xcompiler=-Fdapp.dir\,-FS", r"app.dir\vc140.pdb"),
        ("NW313", r'-Xcompiler=-Zi -Xcompiler=-Fd"my app\a b.pdb",-FS', r"my app\a b.pdb"),
        ("NW313", r'-Xcompiler "/Zi /Fd\"my app\\\" /W3"', r"my app\vc140.pdb"),
        ("NW312", r'-Xcompiler "/Zi /Fd"my own app\vc143.pdb" /W3"', r"my own app\vc143.pdb"),
        ("NW310", r'-Xcompiler "/Zi /Fd"Debug\" /W3"', r"Debug\vc140.pdb"),
    ],
)
def test_a_pdb_in_each_shape_lands_where_it_was_meant_to(prompt, code, raw, pdb):
    prompt.bare(*COMPILE, raw=raw)
    assert not prompt.host(pdb).exists()
    assert code in prompt.nvccw(*COMPILE, raw=raw).succeeds().said
    assert prompt.host(pdb).exists()
    assert len({"/FS", "-FS"} & set(cl_flags(prompt))) == 1


def test_a_relative_pdb_that_works_stays_relative(prompt):
    prompt.cwd = r"D:\my project"
    prompt.write("k.cu", prompt.host(r"D:\src\k.cu").read_bytes())
    prompt.assert_left_alone(*COMPILE, "-Xcompiler", "/Zi /Fdk.pdb")
    assert "/Fdk.pdb" in cl_flags(prompt) and "/FS" not in cl_flags(prompt)


def test_a_backslash_before_a_closing_quote(prompt):
    prompt.write(r"my include\h.h")
    raw = r'--keep --keep-dir "x64\Debug\" -I"my include\" -DA=\"b\" -o "a b.obj" -c k.cu'
    prompt.assert_repaired("NW310", raw=raw)
    assert prompt.host("a b.obj").exists() and prompt.host(r"x64\Debug\k.ptx").exists()
    assert "x64\\Debug/" in prompt.nvccw("explain", raw=raw).out


def test_quotes_that_are_meant_stay(windows):
    studio.install(windows.use_recorder("13.0"), 2022).prompt()
    raw = r'-gencode=arch=compute_80,code=\"sm_80,compute_80\" -D"A=\"b c\" d" -D"E=\" f\"" -c k.cu'
    assert windows.nvccw(raw=raw).succeeds().said == ""
    assert windows.calls("nvcc.exe")[-1].args[1:3] == ['-DA="b c" d', '-DE=" f"']


def test_leaked_flags_reach_their_program(prompt):
    flags = ["/EHsc", "/bigobj", "/utf-8", "/MP4", "/wd4819"]
    prompt.assert_repaired("NW311", *COMPILE, *flags, "-Od", "-Zc:inline", "/DA=1", "/std:c++17")
    assert {*flags, "/Od", "/Zc:inline"} <= set(cl_flags(prompt))
    assert any("A=1" in word for call in prompt.calls("cl.exe") for word in call.args)
    said = prompt.nvccw("explain", "k.obj", "/NODEFAULTLIB:libcmt.lib", "/DEBUG", "/src/b.obj").out
    assert said.endswith("-Xlinker /NODEFAULTLIB:libcmt.lib -Xlinker /DEBUG /src/b.obj\n")


def test_flags_that_nvcc_forwards_itself_are_left_alone(prompt):
    forwarding = "-forward-unknown-to-host-compiler", "-forward-slash-prefix-opts"
    prompt.assert_left_alone(*COMPILE, *forwarding, "/EHsc", "-bigobj")


@pytest.mark.parametrize("temp", [r"D:\my temp", r"D:\R&D", r"D:\目录", None])
def test_a_temp_that_nvcc_cannot_use(prompt, temp):
    env = {"TEMP": prompt.write(rf"{temp}\file").removesuffix(r"\file") if temp else r"D:\gone"}
    env["TMP"] = r"D:\gone"
    prompt.bare(*COMPILE, env=env).fails()
    prompt.nvccw(*COMPILE, env=env).succeeds()
    seen = prompt.calls("cl.exe")[-1].env
    assert seen["TEMP"] == seen["TMP"] == r"D:\user\Local\Temp"


def test_a_line_too_long_for_windows_goes_through_options_files(windows):
    studio.install(windows.use_recorder("13.0"), 2022).prompt()
    windows.standin(windows.nvcc, run=r"cmd /c copy D:\temp\*.rsp D:\src")
    macros = [f'"-DMACRO_{n}=a b"' for n in range(3000)]
    windows.write("long.rsp", "\n".join([*macros, "-G0", "-I 目录", *macros]))
    windows.nvccw(*COMPILE, "-optf", "long.rsp").succeeds()
    args = windows.calls("nvcc.exe")[-1].args
    assert args[::2] == ["--options-file", "-I", "--options-file"] and args[3] == "目录"
    copies = sorted(windows.host(".").glob("nvccw-*.rsp"))
    assert copies[1].read_text().splitlines() == macros
    assert not list(windows.host(r"D:\temp").iterdir())


def test_nvidias_nvcc_reads_those_files(prompt):
    folder = r'"-ID:\a folder\that is absent"'
    prompt.write("long.rsp", "\n".join(["-G0", '"-DFIRST=a b"', *["-lineinfo"] * 3000, folder]))
    prompt.assert_repaired("NW103", *COMPILE, "-optf", "long.rsp")
    words = [word for call in prompt.calls("cl.exe") for word in call.args]
    assert "-ID:/a folder/that is absent" in words and "FIRST=a b" in " ".join(words)


def test_an_autorun_that_stays_changes_nothing(prompt):
    prompt.set_autorun(r"cd /d D:\src")
    prompt.assert_left_alone(*COMPILE)


def test_a_custom_step_keeps_the_folder_that_it_chose(windows):
    studio.install(windows.use_recorder(), 2022).prompt()
    windows.nvccw(*COMPILE, env={"NVCCW_PROJECT_DIR": r"D:\temp"}).succeeds()
    assert windows.calls("nvcc.exe")[-1].folder == r"D:\src"


def test_a_source_named_like_a_pdb_stays_a_source(prompt):
    source = prompt.write(r"my.pdb\read.pdb.cu", prompt.host("k.cu").read_bytes())
    prompt.assert_left_alone("-c", "-Xcompiler", "/Zi /FS /Fdvc143.pdb", source)


def test_leaked_flags_take_their_values_along(prompt):
    line = "/external:I", r"D:\inc dir", "/FI", "pch.h", "/wd", "4819", "-o", "objects\\"
    prompt.assert_repaired("NW311", *COMPILE, *line)
    assert {r"/external:ID:\inc dir", "/FIpch.h", "/wd4819"} <= set(cl_flags(prompt))
    assert prompt.host(r"objects\k.obj").exists()


def test_paths_outside_the_code_page(prompt):
    prompt.nvccw(*COMPILE, "-Xcompiler", r"/Zi /Fd目录\vc143.pdb").succeeds()
    assert prompt.host(r"目录\vc143.pdb").exists()
    said = prompt.nvccw(*COMPILE, "-o", r"D:\src\目录\k.obj").fails().said
    assert "NW607" in said and "NW315" not in said
