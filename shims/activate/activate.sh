# shellcheck shell=sh
# Makes this shell's builds use the root that holds this file. Run it with `.` in sh, bash or zsh.
CUDA_HOME=@ROOT_FOR_SH@
# A Windows path has a colon, which PATH cannot hold, so cygpath converts it.
case $CUDA_HOME in [A-Za-z]:*) CUDA_HOME=$(cygpath "$CUDA_HOME") ;; esac
[ -d "$CUDA_HOME/bin" ] ||
    printf 'nvccw: %s is gone. If you moved it, run nvccw setup on the new folder.\n' "$CUDA_HOME" >&2

export CUDA_HOME CUDA_PATH="$CUDA_HOME" CUDA_ROOT="$CUDA_HOME" CUDA_INSTALL_PATH="$CUDA_HOME"
export CUDACXX="$CUDA_HOME/bin/nvcc" CUDA_NVCC_EXECUTABLE="$CUDA_HOME/bin/nvcc"
case ${PATH-} in
"$CUDA_HOME/bin:"*) ;;
*) export PATH="$CUDA_HOME/bin${PATH:+:$PATH}" ;;
esac
case :${LIBRARY_PATH-}: in
*":$CUDA_HOME/lib64/nvccw:"*) ;;
*) export LIBRARY_PATH="${LIBRARY_PATH:+$LIBRARY_PATH:}$CUDA_HOME/lib64/nvccw" ;;
esac
# CMake would give g++ the real toolkit's headers. A toolchain file of the user's stays.
case ${CMAKE_TOOLCHAIN_FILE-} in
'' | */nvccw.cmake) export CMAKE_TOOLCHAIN_FILE="$CUDA_HOME/cmake/nvccw.cmake" ;;
esac
hash -r 2>/dev/null || true
