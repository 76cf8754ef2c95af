@rem Makes this prompt's builds use the root that holds this file. From a script, `call` it.
@for %%R in ("%~dp0.") do @set "CUDA_HOME=%%~fR"

@set "CUDA_PATH=%CUDA_HOME%"
@set "CUDA_ROOT=%CUDA_HOME%"
@set "CUDA_INSTALL_PATH=%CUDA_HOME%"
@set "CUDACXX=%CUDA_HOME%\bin\nvcc.exe"
@set "CUDA_NVCC_EXECUTABLE=%CUDACXX%"
@set "PATH=%CUDA_HOME%\bin;%PATH%"

@rem This root's import replaces another root's, but not a file of the user's.
@for %%F in ("%ForceImportAfterCppTargets%") do @if /i "%%~nxF"=="nvccw.targets" set "ForceImportAfterCppTargets="
@if not defined ForceImportAfterCppTargets set "ForceImportAfterCppTargets=%CUDA_HOME%\msbuild\nvccw.targets"
@for %%F in ("%CMAKE_TOOLCHAIN_FILE%") do @if /i "%%~nxF"=="nvccw.cmake" set "CMAKE_TOOLCHAIN_FILE="
@if not defined CMAKE_TOOLCHAIN_FILE set "CMAKE_TOOLCHAIN_FILE=%CUDA_HOME%\cmake\nvccw.cmake"
