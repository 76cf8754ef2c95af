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

  # "No CUDA toolset found" means that NVIDIA's MSBuild files were not installed into this Visual
  # Studio, and cuda=<toolkit> has CMake take them from the toolkit. CMake chooses Visual Studio
  # only after it has read this file, so an empty project is configured to see what it will find.
  function(_nvccw_find_cuda_toolset)
    set(folder "${CMAKE_BINARY_DIR}/CMakeFiles/nvccw")
    file(WRITE "${folder}/CMakeLists.txt"
      "cmake_minimum_required(VERSION ${CMAKE_MAJOR_VERSION}.${CMAKE_MINOR_VERSION})\n" [[
project(probe NONE)
message(STATUS "CUDA toolset: <${CMAKE_VS_PLATFORM_TOOLSET_CUDA}>")
]])
    set(options "")
    foreach(name GENERATOR_INSTANCE GENERATOR_PLATFORM GENERATOR_TOOLSET)
      if(CMAKE_${name})
        list(APPEND options "-DCMAKE_${name}=${CMAKE_${name}}")
      endif()
    endforeach()
    execute_process(OUTPUT_VARIABLE found ERROR_QUIET COMMAND "${CMAKE_COMMAND}"
      -S "${folder}" -B "${folder}/build" -G "${CMAKE_GENERATOR}" -DCMAKE_TOOLCHAIN_FILE= ${options})
    set(toolkit "")
    if(found MATCHES "CUDA toolset: <>")
      set(nvccw "${NVCCW_EXECUTABLE}")
      if(EXISTS "${_nvccw_top}/nvccw-root.ini")
        set(nvccw "${_nvccw_top}/msbuild/nvccw.exe")
      endif()
      file(WRITE "${folder}/no-sources" "")
      execute_process(OUTPUT_VARIABLE answer ERROR_QUIET ENCODING UTF8
        WORKING_DIRECTORY "${CMAKE_SOURCE_DIR}"
        COMMAND "${nvccw}" explain --msbuild "${folder}/no-sources")
      if(answer MATCHES "(^|\n)integration=([^,\r\n]+)\r?\n") # a comma would end the field
        set(toolkit "${CMAKE_MATCH_2}")
        message(STATUS "nvccw: this Visual Studio has no CUDA toolset; using cuda=${toolkit}")
      else()
        message(STATUS "nvccw: no CUDA toolset was found in Visual Studio or in the toolkit. For "
          "the CUDA language, use -G Ninja, or install NVIDIA's Visual Studio integration.")
      endif()
    endif()
    file(REMOVE_RECURSE "${folder}")
    set(NVCCW_CUDA_TOOLSET "${toolkit}" CACHE INTERNAL "What nvccw gave CMake for cuda=")
  endfunction()

  # A build folder must keep the toolset that it began with. The cache keeps the user's own value,
  # which CMake compares with -T on later runs.
  get_property(_nvccw_is_trial GLOBAL PROPERTY IN_TRY_COMPILE)
  if(NOT _nvccw_is_trial AND NOT CMAKE_SCRIPT_MODE_FILE AND
     NOT CMAKE_GENERATOR_TOOLSET MATCHES "(^|,)cuda=")
    if(NOT DEFINED NVCCW_CUDA_TOOLSET)
      _nvccw_find_cuda_toolset()
    endif()
    if(NVCCW_CUDA_TOOLSET AND CMAKE_GENERATOR_TOOLSET)
      string(APPEND CMAKE_GENERATOR_TOOLSET ",cuda=${NVCCW_CUDA_TOOLSET}")
    elseif(NVCCW_CUDA_TOOLSET)
      set(CMAKE_GENERATOR_TOOLSET "cuda=${NVCCW_CUDA_TOOLSET}")
    endif()
  endif()
else()
  set(CMAKE_CUDA_COMPILER "${NVCCW_EXECUTABLE}")
endif()
