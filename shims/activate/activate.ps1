# Makes this session's builds use the root that holds this file.
& {
    $isOnWindows = $env:OS -eq 'Windows_NT'
    $bin = [IO.Path]::Combine($PSScriptRoot, 'bin')
    $nvcc = [IO.Path]::Combine($bin, $(if ($isOnWindows) { 'nvcc.exe' } else { 'nvcc' }))
    $libraries = "$PSScriptRoot/lib64/nvccw"

    $env:CUDA_HOME = $env:CUDA_PATH = $env:CUDA_ROOT = $env:CUDA_INSTALL_PATH = $PSScriptRoot
    $env:CUDACXX = $env:CUDA_NVCC_EXECUTABLE = $nvcc
    if ("$env:PATH".Split([IO.Path]::PathSeparator)[0] -ne $bin) {
        $env:PATH = $bin + [IO.Path]::PathSeparator + $env:PATH
    }
    # This root's import replaces another root's, but not a file of the user's.
    if ($isOnWindows -and "$env:ForceImportAfterCppTargets" -match '^$|\\nvccw\.targets$') {
        $env:ForceImportAfterCppTargets = "$PSScriptRoot\msbuild\nvccw.targets"
    }
    if ("$env:CMAKE_TOOLCHAIN_FILE" -match '^$|nvccw\.cmake$') {
        $env:CMAKE_TOOLCHAIN_FILE = [IO.Path]::Combine($PSScriptRoot, 'cmake', 'nvccw.cmake')
    }
    if (-not $isOnWindows -and "$env:LIBRARY_PATH".Split(':') -notcontains $libraries) {
        $env:LIBRARY_PATH = "${env:LIBRARY_PATH}:$libraries".TrimStart(':')
    }
}
