"""`nvccw setup` and activate.bat. Wine makes no junctions, so these roots hold copies."""

import pytest
import studio

ROOT = r"D:\my root (é) & co"


@pytest.fixture
def top(windows):
    top = windows.use_recorder("12.4").env["CUDA_PATH"]
    for part in r"include\cuda.h", r"lib\x64\cudart.lib", r"bin\ptxas.exe", r"nvvm\bin\cicc.exe":
        windows.write(rf"{top}\{part}", part)
    return top


def test_a_root_holds_the_toolkit_and_follows_it(windows, top):
    assert not windows.nvccw("setup", ROOT).succeeds().said
    root = windows.host(ROOT)
    for part in "include/cuda.h", "lib/x64/cudart.lib", "bin/ptxas.exe", "nvvm/bin/cicc.exe":
        assert (root / part).read_bytes() == (windows.host(top) / part).read_bytes()
    for part in "include/crt/host_config.h", "msbuild/nvccw.targets", "msbuild/nvccw.exe":
        assert (root / part).is_file()

    windows.host(rf"{top}\lib\x64\cudart.lib").rename(windows.host(rf"{top}\lib\x64\new.lib"))
    windows.nvccw("setup", ROOT.upper() + "\\").succeeds()
    assert [path.name for path in (root / "lib/x64").iterdir()] == ["new.lib"]


def test_the_roots_nvcc_repairs_for_nvidias_own(windows):
    studio.install(windows, 2022).prompt()
    windows.use_nvidia().nvccw("setup", ROOT).succeeds()
    windows.bare("-G0", "-c", "k.cu").fails()
    del windows.env["CUDA_PATH"]
    result = windows.run(rf"{ROOT}\bin\nvcc.exe", "-G0", "-c", "k.cu").succeeds()
    assert "NW103" in result.said


def test_activation_in_cmd(windows, top):
    windows.nvccw("setup", ROOT).succeeds()
    windows.write("build.bat", "@call activate.bat\r\n@nvcc --version\r\n@D:\\tools\\show.exe\r\n")
    windows.standin(r"D:\tools\show.exe")
    result = windows.run("cmd", "/d", "/c", r"D:\src\build.bat", cwd=ROOT).succeeds()
    assert result.out.startswith("Cuda compilation tools, release 12.4")
    assert windows.calls("nvcc.exe")[-1].env["NVCCW_DEPTH"] == "1"

    seen = windows.calls("show.exe")[-1].env
    for name in "CUDA_HOME", "CUDA_PATH", "CUDA_ROOT", "CUDA_INSTALL_PATH":
        assert seen[name] == ROOT
    assert seen["CUDACXX"] == seen["CUDA_NVCC_EXECUTABLE"] == rf"{ROOT}\bin\nvcc.exe"
    assert seen["PATH"] == rf"{ROOT}\bin;{windows.env['PATH']}"
    assert seen["FORCEIMPORTAFTERCPPTARGETS"] == rf"{ROOT}\msbuild\nvccw.targets"


def test_a_folder_in_the_toolkit_is_refused_in_any_letter_case(windows, top):
    assert "in the real toolkit" in windows.nvccw("setup", top.lower() + "/root").fails().said
    assert not windows.host(rf"{top}\root").exists()
