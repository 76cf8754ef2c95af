"""Visual Studio installations: each generation's folders, scripts and records, with stand-ins."""

from dataclasses import dataclass

from wine import PROGRAMS, PROGRAMS_X86

VSWHERE = rf"{PROGRAMS_X86}\Microsoft Visual Studio\Installer\vswhere.exe"
OLD_RELEASES = {2008: 9, 2010: 10, 2012: 11, 2013: 12, 2015: 14}
OLD_COMPILERS = {2008: 15, 2010: 16, 2012: 17, 2013: 18, 2015: 19}
USUAL_TOOLSETS = {
    2017: "14.16.27023",
    2019: "14.29.30133",
    2022: "14.44.35207",
    2026: "14.50.35717",
}
# From which _MSC_VER on the STL asks for which CUDA.
STL_GATES = {1929: (10, 1), 1934: (11, 6), 1941: (12, 4), 1951: (13, 2)}

YVALS_CORE = """#ifndef _ALLOW_COMPILER_AND_STL_VERSION_MISMATCH
#if defined(__CUDACC__) && defined(__CUDACC_VER_MAJOR__)
#if __CUDACC_VER_MAJOR__ < {0} || (__CUDACC_VER_MAJOR__ == {0} && __CUDACC_VER_MINOR__ < {1})
_EMIT_STL_ERROR(STL1002, "Unexpected compiler version, expected CUDA {0}.{1} or newer.");
#endif
#endif
#endif
"""

# Each run leaves a line in D:\vcvars.log.
VCVARSALL = r"""@echo off
echo %* >>D:\vcvars.log
set "V={default}"
if not "%3"=="" set "V=%3"
for %%F in ("%~dp0..\..\..") do set "R=%%~fF"
set "T=%R%\VC\Tools\MSVC\%V%"
if not exist "%T%\include" exit /b 1
set H=x64
set A=x64
if "%1"=="x86" set A=x86
if "%1"=="x86" set H=x86
if "%1"=="x86_amd64" set H=x86
if "%1"=="amd64_x86" set A=x86
set "PATH=%T%\bin\Host%H%\%A%;%T%\bin\Host%H%\%H%;%PATH%"
set "INCLUDE=%T%\include;%INCLUDE%"
set "LIB=%T%\lib\%A%;%LIB%"
set "VSINSTALLDIR=%R%\"
set "VCINSTALLDIR=%R%\VC\"
set "VCToolsInstallDir=%T%\"
set VSCMD_VER=17.0
set VSCMD_ARG_TGT_ARCH=%A%
"""

OLD_VCVARSALL = r"""@echo off
echo %* >>D:\vcvars.log
set "B={root}\VC\bin\%1"
if "%1"=="x86" set "B={root}\VC\bin"
if not exist "%B%\cl.exe" exit /b 0
set "PATH=%B%;{root}\VC\bin;{root}\Common7\IDE;%PATH%"
set "INCLUDE={root}\VC\include;%INCLUDE%"
set "LIB={root}\VC\lib;%LIB%"
set "VSINSTALLDIR={root}\"
set "VCINSTALLDIR={root}\VC\"
"""


def script(windows, path, text):
    windows.write(path, text.replace("\n", "\r\n"))


@dataclass
class Studio:
    windows: object
    root: str
    toolsets: list  # the default first; empty before 2017

    def bin(self, toolset=None, host="x64", target="x64"):
        """The folder of one cl.exe."""
        if self.toolsets:
            toolset = toolset or self.toolsets[0]
            return rf"{self.root}\VC\Tools\MSVC\{toolset}\bin\Host{host}\{target}"
        below = {("x86", "x86"): "", ("x86", "x64"): r"\x86_amd64", ("x64", "x64"): r"\amd64"}
        return rf"{self.root}\VC\bin{below[host, target]}"

    def prompt(self, toolset=None, host="x64", target="x64"):
        """Turns the window into a developer prompt."""
        env = self.windows.env
        self.windows.put_on_path(self.bin(toolset, host, target))
        home = rf"{self.root}\VC"
        env |= {"VSINSTALLDIR": f"{self.root}\\", "VCINSTALLDIR": f"{home}\\"}
        if self.toolsets:
            home += rf"\Tools\MSVC\{toolset or self.toolsets[0]}"
            env |= {"VSCMD_VER": "17.0", "VCToolsInstallDir": f"{home}\\"}
        env |= {"INCLUDE": rf"{home}\include", "LIB": rf"{home}\lib\{target}"}
        return self


def install(windows, year, *toolsets, edition="Community", root=None):
    """Installs Visual Studio. From 2017 on, `toolsets` are folder names such as "14.29.30133"."""
    if year in OLD_RELEASES:
        return install_old(windows, year, edition)
    programs = PROGRAMS if year >= 2022 and edition != "BuildTools" else PROGRAMS_X86
    root = root or rf"{programs}\Microsoft Visual Studio\{18 if year == 2026 else year}\{edition}"
    studio = Studio(windows, root, list(toolsets or [USUAL_TOOLSETS[year]]))
    for toolset in studio.toolsets:
        add_toolset(studio, toolset)

    build = rf"{root}\VC\Auxiliary\Build"
    script(windows, rf"{build}\vcvarsall.bat", VCVARSALL.format(default=studio.toolsets[0]))
    script(windows, rf"{build}\vcvars64.bat", f'@call "{build}\\vcvarsall.bat" x64 %*\n')
    script(windows, rf"{build}\Microsoft.VCToolsVersion.default.txt", f"{studio.toolsets[0]}\n")
    instances = windows.host(f"{VSWHERE}.instances")
    known = instances.read_bytes().decode() if instances.exists() else ""
    windows.standin(VSWHERE, instances=f"{known}{root}\r\n")
    return studio


def add_toolset(studio, toolset):
    _, minor, build = map(int, toolset.split("."))
    for host in "x86", "x64":
        for target in "x86", "x64":
            studio.windows.standin(
                rf"{studio.bin(toolset, host, target)}\cl.exe", (19, minor, build)
            )
    gates = [cuda for first, cuda in STL_GATES.items() if first <= 1900 + minor]
    header = rf"{studio.root}\VC\Tools\MSVC\{toolset}\include\yvals_core.h"
    studio.windows.write(header, YVALS_CORE.format(*gates[-1]) if gates else "")


def install_old(windows, year, edition):
    """Express has no native 64-bit compiler, and a registry key of its own."""
    release = f"{OLD_RELEASES[year]}.0"
    studio = Studio(windows, rf"{PROGRAMS_X86}\Microsoft Visual Studio {release}", [])
    pairs = [("x86", "x86"), ("x86", "x64")] + [("x64", "x64")] * (edition != "Express")
    for pair in pairs:
        windows.standin(rf"{studio.bin(None, *pair)}\cl.exe", (OLD_COMPILERS[year], 0, 30729))
    script(windows, rf"{studio.root}\VC\vcvarsall.bat", OLD_VCVARSALL.format(root=studio.root))
    windows.write(rf"{studio.root}\VC\include\crtdefs.h")
    product = (
        "VisualStudio" if edition != "Express" else "VCExpress" if year < 2012 else "WDExpress"
    )
    key = rf"HKLM\SOFTWARE\Wow6432Node\Microsoft\{product}\{release}\Setup\VC"
    windows.set_registry(key, "ProductDir", f"{studio.root}\\VC\\")
    return studio


def vcvars_runs(windows):
    log = windows.host(r"D:\vcvars.log")
    return len(log.read_text().splitlines()) if log.exists() else 0
