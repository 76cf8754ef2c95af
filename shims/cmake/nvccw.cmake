# A toolchain file that makes CMake compile CUDA with nvccw, under any generator:
#
#   cmake -B build --toolchain DIR/cmake/nvccw.cmake
#
# The copy in a root made by `nvccw setup` uses that root, which also serves FindCUDA and
# FindCUDAToolkit. Any other copy uses the nvccw that was installed with it, or the one on PATH.
# A toolchain file of your own can include() this one.

get_filename_component(_nvccw_top "${CMAKE_CURRENT_LIST_DIR}" DIRECTORY)

if(EXISTS "${_nvccw_top}/nvccw-root.ini")
  find_program(NVCCW_EXECUTABLE nvcc
    PATHS "${_nvccw_top}/bin" NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH)
  set(CUDA_TOOLKIT_ROOT_DIR "${_nvccw_top}" CACHE PATH "The toolkit, for FindCUDA")
  set(CUDAToolkit_BIN_DIR "${_nvccw_top}/bin" CACHE PATH "The toolkit's programs")
  # CMake learns the real toolkit's headers from nvcc, and C and C++ files need the root's ahead of
  # them. Naming the real folder as a system one also moves a project's own -I for it to the back.
  if(EXISTS "${_nvccw_top}/include/nvccw/toolkit")
    include_directories(SYSTEM
      "$<$<COMPILE_LANGUAGE:C,CXX>:${_nvccw_top}/include>"
      "$<$<COMPILE_LANGUAGE:C,CXX>:${_nvccw_top}/include/nvccw/toolkit>")
  endif()
else()
  find_program(NVCCW_EXECUTABLE nvccw
    HINTS "${_nvccw_top}/bin" "${_nvccw_top}/../../bin" NO_CMAKE_FIND_ROOT_PATH)
endif()
if(NOT NVCCW_EXECUTABLE)
  message(FATAL_ERROR "nvccw was not found. Put it on PATH, or name it in NVCCW_EXECUTABLE.")
endif()
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES NVCCW_EXECUTABLE)

# FindCUDA resets its cache entry on the first run, and then takes this variable.
set(ENV{CUDA_NVCC_EXECUTABLE} "${NVCCW_EXECUTABLE}")
set(CUDAToolkit_NVCC_EXECUTABLE "${NVCCW_EXECUTABLE}" CACHE FILEPATH "nvcc, for FindCUDAToolkit")

if(CMAKE_GENERATOR MATCHES "^Visual Studio")
  # This generator ignores CMAKE_CUDA_COMPILER, so each project gets nvccw's MSBuild import.
  function(_nvccw_add_global name path)
    string(REPLACE "%" "%25" path "${path}")
    string(REPLACE "$" "%24" path "${path}")
    string(REPLACE "/" "\\" path "${path}")
    list(APPEND CMAKE_VS_GLOBALS "${name}=${path}")
    list(REMOVE_DUPLICATES CMAKE_VS_GLOBALS)
    set(CMAKE_VS_GLOBALS "${CMAKE_VS_GLOBALS}" PARENT_SCOPE)
  endfunction()
  # The property names one file, and the user's own must not be replaced.
  set(_nvccw_taken ${CMAKE_VS_GLOBALS} "ForceImportAfterCppTargets=$ENV{ForceImportAfterCppTargets}")
  list(FILTER _nvccw_taken INCLUDE REGEX "^ForceImportAfterCppTargets=.")
  list(FILTER _nvccw_taken EXCLUDE REGEX "nvccw\\.targets$")
  if(_nvccw_taken)
    message(WARNING "${_nvccw_taken} is left as it is. "
      "To build with nvccw, import ${_nvccw_top}/msbuild/nvccw.targets from that file.")
  else()
    _nvccw_add_global(ForceImportAfterCppTargets "${_nvccw_top}/msbuild/nvccw.targets")
  endif()
  if(NOT EXISTS "${_nvccw_top}/nvccw-root.ini") # a root has nvccw.exe beside the import
    _nvccw_add_global(NvccwPath "${NVCCW_EXECUTABLE}")
  endif()
else()
  set(CMAKE_CUDA_COMPILER "${NVCCW_EXECUTABLE}")
endif()
