"""nvccw.exe as a Windows program: its file, arguments, exit codes and children."""

import os
import re
import signal
import subprocess
import time

import pytest
import studio
from wine import MINGW, NVCCW, nvccw_exe

COMPILE = ["-c", "k.cu"]


def test_it_is_one_small_file_that_needs_only_windows():
    listing = subprocess.check_output([f"{MINGW}-objdump", "-p", nvccw_exe()], text=True)
    imports = {name.lower() for name in re.findall(r"DLL Name: (\w+)", listing)}
    system = {"advapi32", "iphlpapi", "msvcrt", "psapi", "user32", "userenv", "version", "ws2_32"}
    assert imports - system == {"kernel32"}
    assert nvccw_exe().stat().st_size <= 800 * 1024


def test_arguments_and_variables_reach_nvcc_intact(windows):
    words = ['a"b', "dir x\\", "", "a\tb", "%PATH%", "&^|", "*.cu", "目录 é", "🙂", '\\\\"', "a,b"]
    args = [word for each in words for word in ("-Xptxas", each)] + ["--list-gpu-code"]
    windows.use_recorder().nvccw(*args, env={"ODD": "目录=🙂"}).succeeds()
    call = windows.calls("nvcc.exe")[-1]
    assert (call.args, call.env["ODD"]) == (args, "目录=🙂")


@pytest.mark.parametrize("status", [2, 256, 259, 0xC0000005, 0xFFFFFFFF])
def test_an_exit_code_survives(windows, status):
    studio.install(windows, 2022).prompt()
    assert windows.use_recorder(status=str(status)).nvccw(*COMPILE).status == status


def test_it_works_renamed_to_nvcc_ahead_on_path(windows):
    studio.install(windows, 2022).prompt()
    windows.use_nvidia().put_on_path(r"N:\cu13\bin")
    for folder in r"D:\second copy", r"D:\目录":
        windows.write(rf"{folder}\nvcc.exe", windows.host(NVCCW).read_bytes())
        windows.put_on_path(folder)
    result = windows.run(r"D:\目录\nvcc.exe", "-G0", *COMPILE, env={"CUDA_PATH": None}).succeeds()
    assert "NW103" in result.said
    assert windows.host("k.obj").exists()


def test_ending_nvccw_ends_the_compilers_and_spares_mspdbsrv(windows):
    def await_running(*names):
        deadline = time.monotonic() + 40
        while (now := windows.running()).keys() != {*names}:
            assert time.monotonic() < deadline, now
            time.sleep(0.05)
        return now

    studio.install(windows, 2022).prompt()
    server = windows.standin(r"D:\tools\mspdbsrv.exe", waits="yes")
    windows.use_recorder(run=windows.standin(r"D:\tools\cicc.exe", run=server))
    process, _ = windows.start(subprocess.list2cmdline([NVCCW, *COMPILE]))
    tree = await_running("launch.exe", "nvccw.exe", "nvcc.exe", "cicc.exe", "mspdbsrv.exe")
    time.sleep(1)  # nvccw hears of each descendant a moment after it starts
    os.kill(tree["nvccw.exe"], signal.SIGKILL)
    process.wait(timeout=50)
    os.kill(await_running("mspdbsrv.exe")["mspdbsrv.exe"], signal.SIGKILL)


def test_install_shows_the_installers_command_and_runs_it_only_when_asked(windows):
    windows.put_on_path(r"D:\tools")
    windows.standin(r"D:\tools\winget.exe")
    shown = windows.nvccw("install", "cuda=12.9").fails()
    assert "winget install --exact --id Nvidia.CUDA --version 12.9" in shown.out
    assert "--yes" in shown.said and not windows.calls("winget.exe")
    windows.nvccw("install", "--yes", "cuda=12.9").succeeds()
    assert windows.calls("winget.exe")[-1].args[-2:] == ["--version", "12.9"]

    studio.install(windows, 2026).prompt()
    windows.use_nvidia()
    command = windows.nvccw(*COMPILE).fails().said.split("in cmd: ")[-1]
    assert "setup.exe" in command and command in windows.nvccw("install", "--dry-run").out
