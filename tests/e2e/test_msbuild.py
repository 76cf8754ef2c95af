"""shims/msbuild under real MSBuild. tests/msbuild stands in for Microsoft's and NVIDIA's files."""

import functools
import hashlib
import os
import re
import shutil
import subprocess
from xml.sax.saxutils import escape

import lab
import pytest
from kernels import CREATE, OLD_NVCC, host_link, share_library
from project import KERNEL, NVCCW

STANDINS = lab.ROOT / "tests/msbuild"
IMPORT = lab.ROOT / "shims/msbuild/nvccw.targets"
DOTNET_SETTINGS = {"DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1", "DOTNET_CLI_TELEMETRY_OPTOUT": "1"}

# The order of a .vcxproj.
PROJECT = """<Project DefaultTargets="Build">
  <PropertyGroup>{globals}</PropertyGroup>
  <Import Project="{standins}/cuda.props" />
  <ItemDefinitionGroup>{definitions}</ItemDefinitionGroup>
  <ItemGroup>{items}</ItemGroup>
  <Import Project="{standins}/cpp.targets" />
  <Import Project="{cuda_targets}" />
</Project>
"""
RELOCATABLE = "<GenerateRelocatableDeviceCode>true</GenerateRelocatableDeviceCode>"


@functools.cache
def dotnet():
    """The runtime's program, the SDK's folder, and our SetEnv task."""
    root = lab.conda("dotnet-10", "dotnet-sdk=10") / "lib/dotnet"
    sdk, source = next(root.glob("sdk/*")), STANDINS / "SetEnv.cs"

    def build(path):
        libraries = [*root.glob("packs/Microsoft.NETCore.App.Ref/*/ref/*/System.Runtime.dll")]
        libraries += [
            sdk / f"Microsoft.Build.{name}.dll" for name in ("Framework", "Utilities.Core")
        ]
        csc = [root / "dotnet", sdk / "Roslyn/bincore/csc.dll", "-target:library"]
        references = [f"-r:{library}" for library in libraries]
        subprocess.run([*csc, *references, source], cwd=path, env=DOTNET_SETTINGS, check=True)

    name = "msbuild-task-" + hashlib.sha256(source.read_bytes()).hexdigest()[:8]
    return root / "dotnet", sdk, lab.folder(name, build) / "SetEnv.dll"


def element(name, *children, **values):
    inner = "".join(children) + "".join(f"<{k}>{escape(str(v))}</{k}>" for k, v in values.items())
    return f"<{name}>{inner}</{name}>" if name else inner


def source(name, metadata=""):
    return f'<CudaCompile Include="{escape(name)}">{metadata}</CudaCompile>'


class Solution:
    """A project, a stand-in toolkit, and nvccw with its import in a folder with an awkward name."""

    def __init__(self, project, release="13.0", body=OLD_NVCC):
        self.project = project
        self.toolkit = self.add_toolkit("toolkit", release, body).parents[1]
        self.tools = project.base / "Tools (x86) & é"
        self.tools.mkdir()
        self.targets = shutil.copy(IMPORT, self.tools)
        self.nvccw = self.tools / "nvccw.exe"
        self.nvccw.symlink_to(NVCCW)
        line = f'<Project><Import Project="{escape(self.targets)}" /></Project>'
        self.cuda_targets = STANDINS / "cuda.targets"
        self.hook = project.write("Directory.Build.targets", line)

    def add_toolkit(self, root, release, body=OLD_NVCC):
        nvcc = self.project.recorder(release, body, root)
        return nvcc.rename(nvcc.with_suffix(".exe"))

    def build(self, *options, items=None, definitions="", env=None, **properties):
        text = PROJECT.format(
            standins=STANDINS,
            cuda_targets=self.cuda_targets,
            globals=element("", CudaToolkitDir=self.toolkit, TaskLibrary=dotnet()[2], **properties),
            definitions=definitions,
            items=items or source("k.cu"),
        )
        return self.msbuild(*options, self.project.write("app.proj", text), env=env)

    def msbuild(self, *args, env=None):
        program, sdk, _ = dotnet()
        (self.project.base / "calls.jsonl").unlink(missing_ok=True)
        logs = "-flp1:errorsonly;logfile=errors.log", "-flp2:warningsonly;logfile=warnings.log"
        msbuild = program, sdk / "MSBuild.dll", "-nologo", "-nodeReuse:false", "-tl:off", *logs
        return self.project.run(*msbuild, *args, env=DOTNET_SETTINGS | (env or {}))

    def rename_targets(self, *names):
        """Makes NVIDIA's targets those of a later toolkit, which has other names for these."""
        folder = shutil.copytree(STANDINS, self.project.base / "later")
        self.cuda_targets = folder / "cuda.targets"
        text = self.cuda_targets.read_text()
        for name in names:
            text = re.sub(rf'(Name="|Targets="|;){name}\b', rf"\1New{name}", text)
        self.cuda_targets.write_text(text)

    def read(self, name):
        return (self.project.path / name).read_text(encoding="utf-8-sig")

    @property
    def link(self):
        return self.read("link.txt").splitlines()

    def calls(self, word):
        return [call for call in self.project.calls if word in call["argv"]]

    def assert_through_nvccw(self, word, nvcc=None):
        (call,) = self.calls(word)
        assert call["argv"][0] == str(nvcc or self.toolkit / "bin/nvcc.exe")
        assert "NVCCW_DEPTH" in call["env"]
        assert call["env"]["NVCCW_PROJECT_DIR"] == str(self.project.path)


def test_compile_device_link_and_clean_use_nvccw_with_the_projects_toolkit(project):
    solution = Solution(project)
    project.put_on_path(project.recorder("12.4", root="other").parent)
    result = solution.build("-t:Build;Clean", items=source("k.cu", RELOCATABLE)).succeeds()
    for word in "-rdc=true", "-dlink", "-clean":
        solution.assert_through_nvccw(word)
    assert "nvccw:" not in result.out
    assert solution.link == ["obj/k.obj", "obj/device-link.obj"]
    assert not list(project.path.glob("obj/nvccw*"))


@pytest.mark.slow
def test_a_compile_in_another_process_gets_the_same_variables(project):
    solution = Solution(project)
    for name in "abcd":
        project.write(f"{name}.cu", KERNEL)
    solution.build("-m:3", items=source("*.cu")).succeeds()
    folders = [call["env"].get("NVCCW_PROJECT_DIR") for call in solution.calls("--compile")]
    assert folders == [str(project.path)] * 5


@pytest.mark.parametrize("way", ["NvccPath", "CudaToolkitNvccPath", "/p", "metadata", "NvccwPath"])
def test_each_setting_can_name_nvccw(project, way):
    solution = Solution(project)
    nvccw = solution.nvccw.rename(project.base / "nvccw.exe")
    options = [f"/p:CudaToolkitNvccPath={nvccw}"] if way == "/p" else []
    metadata = element("", NvccPath=nvccw) if way == "metadata" else ""
    properties = {way: nvccw} if way.endswith("Path") else {}
    solution.build(*options, items=source("k.cu", RELOCATABLE + metadata), **properties).succeeds()
    solution.assert_through_nvccw("--compile")
    solution.assert_through_nvccw("-dlink")


@pytest.mark.parametrize("name", ["NvccPath", "CudaToolkitNvccPath"])
def test_each_setting_can_name_the_real_nvcc(project, name):
    solution = Solution(project)
    nvcc = solution.add_toolkit("chosen (v2), o'clock", "12.8")
    solution.build(**{name: nvcc}).succeeds()
    solution.assert_through_nvccw("--compile", nvcc)


def test_a_copy_of_nvccw_named_nvcc_is_not_taken_for_the_real_one(project):
    solution = Solution(project)
    (solution.tools / "nvcc.exe").symlink_to(NVCCW)
    solution.build(CudaToolkitNvccPath=solution.tools / "nvcc.exe").succeeds()
    solution.assert_through_nvccw("--compile")


def test_a_compiler_cache_that_poses_as_nvcc_stays_in_the_build(project):
    solution = Solution(project)
    script = f'#!/bin/sh\nBY_CACHE=1 exec {solution.toolkit}/bin/nvcc.exe "$@"\n'
    cache = project.write("cache/nvcc.exe", script, executable=True)
    solution.build(CudaToolkitNvccPath=cache).succeeds()
    solution.assert_through_nvccw("--compile")
    assert "BY_CACHE" in solution.calls("--compile")[0]["env"]


def test_the_import_and_activation_together_draw_no_warning(project):
    solution = Solution(project)
    solution.build("-warnAsError", env={"ForceImportAfterCppTargets": solution.targets}).succeeds()
    solution.assert_through_nvccw("--compile")


def test_an_apostrophe_is_only_text(project):
    solution = Solution(project, "9.2")
    project.write("k.cu", CREATE)
    nvccw = solution.nvccw.rename(project.base / "nvccw-o'neil.exe")
    solution.targets = shutil.copy(IMPORT, project.write("O'Neil (1/x", "").parent)
    solution.hook.unlink()
    link = element("Link", AdditionalDependencies='"O\'Neil/z.lib"')
    options = {"NvccPath": nvccw, "ForceImportAfterCppTargets": solution.targets}
    solution.build(definitions=link, **options).succeeds()
    solution.assert_through_nvccw("-dlink")
    assert solution.link[2:] == ['"O\'Neil/z.lib"', "cublas_device.lib", "cudadevrt.lib"]


# The toolkit's checks of cl.exe: from CUDA 11, before it, and in Thrust and CUB.
CHECKS = {
    "cuda_runtime.h": '#include "crt/host_config.h"\n#include "old_host_config.h"\n',
    "crt/host_config.h": "#if !__NV_NO_HOST_COMPILER_CHECK && _MSC_VER >= 1950\n#error\n#endif\n",
    "old_host_config.h": "#if !defined(__HOST_CONFIG_H__) && _MSC_VER >= 1920\n#error\n#endif\n",
    "cccl/cub.h": "#ifndef CCCL_IGNORE_MSVC_TRADITIONAL_PREPROCESSOR_WARNING\n#error\n#endif\n",
    "nvtx3/nvToolsExt.h": "",
}


def test_editing_a_header_rebuilds_where_the_header_scan_would_stop(project):
    solution = Solution(project)
    for name, text in CHECKS.items():
        project.write(solution.toolkit / "include" / name, text)
    names = "cub.h", "nvToolsExt.h", "texture_fetch_functions.h", "sdk.h", "own.h"
    project.write("k.cu", "".join(f'#include "{name}"\n' for name in names))
    project.write("sdk/sdk.h", "#ifndef FROM_CL\n#error\n#endif\n")
    header = project.write("own.h", "")

    def compiles():
        solution.build(env={"CL": "/DFROM_CL"}, IncludePath="absent;sdk").succeeds()
        return solution.calls("--compile")

    def edit_header():
        for file in project.path.rglob("*"):  # rather than wait for the clock
            os.utime(file, (file.stat().st_mtime - 10,) * 2)
        header.touch()

    for file in solution.toolkit.rglob("*"):
        os.utime(file, (0, 0))
    solution.hook.rename(project.base / "hook")
    assert compiles()
    edit_header()
    assert not compiles(), "without the import the object is stale"

    (project.base / "hook").rename(solution.hook)
    (call,) = compiles()
    assert call["env"]["CL"] == "/DFROM_CL"
    assert solution.read("variables.txt").splitlines() == ["/DFROM_CL", "absent;sdk"]
    assert str(header) in solution.read("obj/k.deps")
    assert not compiles()
    edit_header()
    assert compiles()


def test_the_header_scan_gets_through_the_real_toolkits_headers(project):
    """gcc, which stands in for cl.exe, is given a version that CUDA refuses, and cl's C++14."""
    solution = Solution(project)
    (include,) = lab.toolkit("13.2").parents[1].glob("targets/*/include")
    (solution.toolkit / "include").symlink_to(include)
    names = "thrust/device_vector.h", "sm_11_atomic_functions.h", "own.h"
    project.write("k.cu", "".join(f'#include "{name}"\n' for name in names))
    header = project.write("own.h", "")
    solution.build(env={"CL": "/U__GNUC__ /D__GNUC__=99 /U_MSC_VER /std=c++14"}).succeeds()
    assert str(header) in solution.read("obj/k.deps")


def test_a_toolkit_without_a_hooked_target_builds_and_is_reported(project):
    solution = Solution(project)
    solution.rename_targets("AddCudaCompileMetadata", "AddCudaCompileDeps", "CudaLink")
    out = solution.build("-warnAsError", items=source("k.cu", RELOCATABLE)).succeeds().out
    assert out.count("nvccw: note NW411: ") == 1
    assert "no target AddCudaCompileMetadata, AddCudaCompileDeps, CudaLink, which" in out
    solution.assert_through_nvccw("--compile")
    assert "AddCudaCompileDeps" in project.nvccw("help", "NW411").succeeds().out


def test_the_check_project(project):
    solution = Solution(project)
    check = shutil.copy(IMPORT.with_name("check.proj"), solution.tools)

    def run(*more):
        files = f"-p:CudaProps={STANDINS}/cuda.props", f"-p:CudaTargets={solution.cuda_targets}"
        return solution.msbuild(check, "-v:minimal", *files, *more)

    before = set(solution.tools.iterdir())
    (line,) = run(f"-p:NvccwPath={NVCCW}").succeeds().out.splitlines()
    assert line.strip().startswith(f"nvccw: the import finds {NVCCW}")
    assert set(solution.tools.iterdir()) == before
    assert "error NW410" in run("-p:NvccwPath=absent").fails().out
    solution.rename_targets("AddCudaLinkMetadata")
    assert re.search("error NW411: .* no target AddCudaLinkMetadata,", run().fails().out)


def test_a_roots_headers_go_ahead_of_the_same_toolkits_for_cl(project):
    solution = Solution(project)
    root = project.base / "O'Neil's root"
    for folder in solution.toolkit / "include", root / "include/nvccw/toolkit":
        project.write(folder / "cuda.h", "#define CUDA_VERSION 13000\n")
    project.write("other/cuda.h", "#define CUDA_VERSION 12040\n")
    targets = project.write(root / "msbuild/nvccw.targets", IMPORT.read_bytes())
    solution.hook.unlink()

    real = f"{solution.toolkit}/include"
    folders = {"a.cpp": f"it's;{real};last", "b.cpp": "other", "c.cpp": real, "d.cpp": ""}
    items = source("k.cu") + "".join(
        f'<ClCompile Include="{name}">{element("", AdditionalIncludeDirectories=list)}</ClCompile>'
        for name, list in folders.items()
    )
    solution.build(items=items, ForceImportAfterCppTargets=targets, NvccwPath=NVCCW).succeeds()
    assert solution.read("a.cpp.txt").splitlines() == ["it's", f"{root}/include", real, "last"]
    assert solution.read("b.cpp.txt").splitlines() == ["other"]
    assert solution.read("c.cpp.txt").splitlines() == [f"{root}/include", real]
    assert f"{root}/include" not in solution.calls("--compile")[0]["argv"]


def test_a_missing_nvccw_is_an_error_that_names_the_property(project):
    solution = Solution(project)
    solution.nvccw.unlink()
    solution.build().fails()
    assert "error NW410" in solution.read("errors.log")
    assert "NvccwPath" in project.nvccw("help", "NW410").succeeds().out


def test_errors_and_warnings_reach_the_error_list(project):
    solution = Solution(project, "11.8")
    project.write("k.cu", CREATE)
    project.write("nvccw.ini", "launcher = absent\n")
    solution.build().fails()
    assert "error NW402: " in solution.read("errors.log").splitlines()[0]
    assert solution.read("warnings.log").count("the launcher absent was not found") == 1


def test_report_e_gets_its_three_settings(project):
    solution = Solution(project, "9.2")
    name = "src/é (1) & o'x, 100%.cu"
    project.write(name, '#include "solve.cuh"\n')
    project.write("inc, 1/solve.cuh", f"#ifdef SOLVER\n{CREATE}#endif\n")
    project.write("off.cu", CREATE)
    host = element(
        "ClCompile",
        AdditionalIncludeDirectories='absent\\;"inc, 1"',
        PreprocessorDefinitions='TEXT="a & b|c";\n    SOLVER',
    )
    items = source("k.cu") + source(name.replace("%", "%25"), element("", CompileOut="obj/e.obj"))
    items += source("off.cu", element("", ExcludedFromBuild="true"))
    result = solution.build(items=items, definitions=host).succeeds()

    assert "note NW401: inc, 1/solve.cuh:6 calls cublasCreate" in result.out
    assert "off.cu" not in result.out and not solution.read("warnings.log")
    assert ["-rdc=true" in call["argv"] for call in solution.calls("--compile")] == [False, True]
    (device_link,) = solution.calls("-dlink")
    assert device_link["argv"][-3:] == ["cublas_device.lib", "cudadevrt.lib", "obj/e.obj"]
    assert solution.link[2:] == ["obj/device-link.obj", "cublas_device.lib", "cudadevrt.lib"]


def test_a_project_from_cmakes_visual_studio_generator(project):
    """It has the toolchain file's globals, its targets in AdditionalOptions, and no device link."""
    lab.packages("cmake")
    solution = Solution(project, "9.2")
    solution.hook.unlink()
    project.write("k.cu", CREATE)
    toolchain = lab.ROOT / "shims/cmake/nvccw.cmake"
    project.write("vs.cmake", f'include("{toolchain}")\nmessage("${{CMAKE_VS_GLOBALS}}")')
    options = "-DCMAKE_GENERATOR=Visual Studio 17 2022", f"-DNVCCW_EXECUTABLE={NVCCW}"
    written = project.run("cmake", *options, "-P", "vs.cmake").succeeds().err.strip()
    properties = dict(pair.split("=") for pair in written.replace("\\", "/").split(";"))

    target = "--generate-code=arch=compute_61,code=[compute_61,sm_61]"
    definitions = element("CudaCompile", AdditionalOptions=f'"{target}"')
    definitions += element("CudaLink", PerformDeviceLink="false")
    definitions += element("Link", AdditionalDependencies="cudadevrt.lib;own.lib")
    solution.build(definitions=definitions, **properties).succeeds()
    assert any("sm_61" in word for word in solution.calls("-dlink")[0]["argv"])
    assert solution.link[1:] == [
        "obj/device-link.obj",
        "cudadevrt.lib",
        "own.lib",
        "cublas_device.lib",
    ]


def test_a_static_library_holds_its_device_link_and_names_what_that_needs(project):
    solution = Solution(project, "9.2")
    project.write("k.cu", CREATE)
    solution.build(ConfigurationType="StaticLibrary", TargetName="one").succeeds()
    assert solution.read("one.lib").splitlines() == ["obj/k.obj", "obj/device-link.obj"]
    assert {"nvccw_libraries.h", "obj/nvccw"} < set(solution.calls("--compile")[0]["argv"])
    assert solution.read("obj/nvccw/nvccw_libraries.h").splitlines() == [
        '#pragma comment(lib, "cublas_device.lib")',
        '#pragma comment(lib, "cudadevrt.lib")',
    ]

    # A project reference makes the library an input of Link, which no device link is given.
    reference = '<Link Include="one.lib" />'
    assert "nvccw:" not in solution.build(items=reference).succeeds().out
    solution.build(items=source("k.cu") + reference).fails()
    error = solution.read("errors.log")
    assert "error NW401: " in error and "one.lib and this project each have a device link" in error


def test_the_scan_leaves_plain_what_may_need_no_device_link_or_would_lose_it(project):
    solution = Solution(project, body="")
    helper = "__host__ __device__ void f(cublasHandle_t *h) { cublasCreate(h); }\n"
    for text, properties in (
        (helper + "int main() { f(0); }\n__global__ void k() { f(0); }\n", {}),
        (CREATE, {"ConfigurationType": "StaticLibrary"}),
    ):
        project.write("k.cu", text)
        assert "NW401" not in solution.build("-t:AddCudaLinkMetadata", **properties).succeeds().out
    assert "NW401" in solution.build("-t:AddCudaLinkMetadata").succeeds().out


def test_a_removed_library_leaves_the_link_unless_the_project_has_one(project):
    solution = Solution(project)
    kept = '"a (1).lib"', "C:/O'Neil/z.lib", "*.lib"
    link = element(
        "Link",
        AdditionalDependencies=";".join([*kept, "cublas_device.lib"]),
        AdditionalLibraryDirectories='x;"y"',
    )
    assert "NW404" in solution.build(definitions=link).succeeds().out
    assert solution.link == ["obj/k.obj", *kept]

    project.write("y/cublas_device.lib", "")
    assert "NW404" not in solution.build(definitions=link).succeeds().out
    assert solution.link == ["obj/k.obj", *kept, "cublas_device.lib"]


@pytest.mark.parametrize(
    "setting", ["NVCCW_MODE=check", "NVCCW_MODE=off", "NVCCW_SKIP=NW401,NW404"]
)
def test_the_scan_obeys_the_settings(project, setting):
    project.use(project.recorder("13.0")).write("k.cu", CREATE)
    project.write("sources", "k.cu\x1f \x1f \x1f \x1f false\x1f")
    assert "relocatable=k.cu" in project.nvccw("explain", "--msbuild", "sources").succeeds().out
    name, value = setting.split("=")
    assert project.nvccw("explain", "--msbuild", "sources", env={name: value}).succeeds().out == ""


@pytest.mark.slow
def test_report_e_builds_on_cuda_13(project, tmp_path_factory):
    """With Linux's nvcc and linker, to which the import's cudadevrt.lib is an empty archive."""
    solution = Solution(share_library(project, tmp_path_factory))
    project.write("k.cu", CREATE)
    project.write("cudadevrt.lib", "!<arch>\n")
    definitions = element("CudaCompile", AdditionalOptions="-arch=sm_90")
    solution.build(definitions=definitions, NvccPath=project.nvcc).succeeds()
    assert not solution.read("warnings.log")
    host_link(project, *solution.link).succeeds()
    project.run("./app").succeeds()
