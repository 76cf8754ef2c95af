# Tests build\windows\nvccw.exe on real Windows, from a plain PowerShell window. It needs Visual
# Studio, CMake, and a CUDA 12 or 13 toolkit with cuBLAS and the Visual Studio integration; no GPU.
$ErrorActionPreference = 'Stop'
$top = Resolve-Path "$PSScriptRoot\..\.."
$nvccw = "$top\build\windows\nvccw.exe"
$work = "$top\build\msvc with spaces"
$vswhere = "${env:ProgramFiles(x86)}\Microsoft Visual Studio\Installer\vswhere.exe"
$msbuild = & $vswhere -latest -products * -find 'MSBuild\Current\Bin\MSBuild.exe'

function Assert-Succeeds([scriptblock] $command) {
    & $command
    if ($LASTEXITCODE -ne 0) { throw "failed: $command" }
}

function Assert-Fails([scriptblock] $command) {
    & $command
    if ($LASTEXITCODE -eq 0) { throw "should have failed: $command" }
}

if (Test-Path $work) { Remove-Item -Recurse -Force $work }
Assert-Succeeds { & $nvccw doctor }
Assert-Succeeds { & $nvccw setup "$work\root" }

$old = '-arch=sm_20', '-G0', '/EHsc', '--keep', '--keep-dir', "$work\kept",
    "$top\samples\bandwidthTest.cu", '-o', "$work\plain\bandwidthTest.exe"
Assert-Fails { & "$env:CUDA_PATH\bin\nvcc.exe" @old }
Assert-Succeeds { & $nvccw @old }
Assert-Succeeds { & "$work\plain\bandwidthTest.exe" --help }

$release = (Split-Path -Leaf $env:CUDA_PATH).TrimStart('v')
$project = "$PSScriptRoot\old.vcxproj", "-p:CudaRelease=$release", "-p:Work=$work"
$import = "-p:ForceImportAfterCppTargets=$work\root\msbuild\nvccw.targets"
Assert-Fails { & $msbuild @project }
Assert-Succeeds { & $msbuild @project $import }
Assert-Succeeds { & $msbuild @project $import '-t:NvccwCheck' }

Assert-Succeeds { cmake -S "$top\samples" -B "$work\cmake" --toolchain "$work\root\cmake\nvccw.cmake" }
Assert-Succeeds { cmake --build "$work\cmake" --config Release }
Get-Item "$work\msbuild\old.exe", "$work\cmake\Release\device_gemm.exe"
