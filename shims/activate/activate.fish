# Makes this shell's builds use the root that holds this file. Run it with `source`.
set --local root (builtin realpath -- (status dirname) | string collect)

for name in CUDA_HOME CUDA_PATH CUDA_ROOT CUDA_INSTALL_PATH
    set --global --export $name $root
end
for name in CUDACXX CUDA_NVCC_EXECUTABLE
    set --global --export $name $root/bin/nvcc
end
if test "$PATH[1]" != $root/bin
    set --global --export --prepend PATH $root/bin
end
if not contains -- $root/lib64/nvccw $LIBRARY_PATH
    set --global --export --append LIBRARY_PATH $root/lib64/nvccw
end
if test -z "$CMAKE_TOOLCHAIN_FILE"; or string match --quiet '*/nvccw.cmake' -- $CMAKE_TOOLCHAIN_FILE
    set --global --export CMAKE_TOOLCHAIN_FILE $root/cmake/nvccw.cmake
end
