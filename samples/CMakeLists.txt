# cmake -S samples -B FOLDER -DCMAKE_CUDA_COMPILER=nvccw && cmake --build FOLDER
cmake_minimum_required(VERSION 3.18)
set(CMAKE_BUILD_TYPE Release CACHE STRING "Debug, Release, RelWithDebInfo or MinSizeRel")
project(nvccw_samples LANGUAGES CXX CUDA)

find_package(CUDAToolkit REQUIRED)
enable_testing()

# add_sample(NAME [LIBRARY]...) builds NAME.cu, if the toolkit has those libraries.
function(add_sample name)
    foreach(library IN LISTS ARGN)
        if(NOT TARGET ${library})
            message(WARNING "Leaving out ${name}, since this toolkit lacks ${library}")
            return()
        endif()
    endforeach()
    add_executable(${name} ${name}.cu)
    target_compile_features(${name} PRIVATE cuda_std_14)
    target_link_libraries(${name} PRIVATE ${ARGN})
    add_test(NAME ${name} COMMAND ${name})
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
endfunction()

add_sample(bandwidthTest)
add_sample(gemm CUDA::cublas)
add_sample(device_gemm)
