# Language standards, warnings and the search for CUDA. Sets TINTYPE_HAS_CUDA and TINTYPE_OPTIX_HEADERS, and defines
# `tintype_options`.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
if(PROJECT_IS_TOP_LEVEL)
    set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()
# The layers go into the shared library as well as the programs, and it exports nothing of theirs.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_CUDA_VISIBILITY_PRESET hidden)
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    string(PREPEND CMAKE_CXX_FLAGS "-O2 ")  # inside a project that has chosen nothing, which would make it crawl
endif()

find_program(TINTYPE_CCACHE ccache)
if(TINTYPE_CCACHE AND PROJECT_IS_TOP_LEVEL AND NOT DEFINED CMAKE_CXX_COMPILER_LAUNCHER)
    # Without these two, ccache passes over every file that uses a precompiled header.
    set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env CCACHE_SLOPPINESS=pch_defines,time_macros ${TINTYPE_CCACHE})
    set(CMAKE_CUDA_COMPILER_LAUNCHER ${TINTYPE_CCACHE})
    add_compile_options("$<$<COMPILE_LANG_AND_ID:CXX,Clang>:SHELL:-Xclang -fno-pch-timestamp>")
endif()

include(${CMAKE_CURRENT_LIST_DIR}/cuda_toolkit.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/optix.cmake)
set(TINTYPE_HAS_CUDA OFF)
if(TINTYPE_CUDA)
    find_program(CMAKE_CUDA_COMPILER nvcc HINTS ENV CUDA_HOME ENV CUDA_PATH PATHS /usr/local/cuda PATH_SUFFIXES bin)
    if(CMAKE_CUDA_COMPILER)
        execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --version OUTPUT_VARIABLE nvcc_banner)
        if(nvcc_banner MATCHES "release ([0-9]+)" AND CMAKE_MATCH_1 GREATER_EQUAL 12)
            tintype_choose_cuda_host_compiler(TINTYPE_HAS_CUDA)
        else()
            message(NOTICE "Tintype: ${CMAKE_CUDA_COMPILER} is older than CUDA 12; this build renders on the CPU only")
        endif()
    else()
        message(NOTICE "Tintype: no CUDA Toolkit was found; this build renders on the CPU only")
    endif()
endif()

if(TINTYPE_HAS_CUDA)
    if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
        tintype_choose_cuda_architectures(architectures)
        set(CMAKE_CUDA_ARCHITECTURES ${architectures} CACHE STRING "GPU architectures to compile for")
    endif()
    enable_language(CUDA)
    find_package(CUDAToolkit REQUIRED)
    # CMake 3.25.1 does not know that nvcc speaks C++20.
    set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
    set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
    set(CMAKE_CUDA_STANDARD 20)
    tintype_find_optix(TINTYPE_OPTIX_HEADERS)
endif()

add_library(tintype_options INTERFACE)
# Contraction into fused multiply-adds would break the watertight triangle test.
set(host_options -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers -ffp-contract=off -fno-math-errno)
# 20012 is GLM marking defaulted constructors as device functions.
set(device_options -diag-suppress=20012 --expt-relaxed-constexpr --use_fast_math -lineinfo -Wno-deprecated-gpu-targets
                   -Xcompiler=-Wall,-Wextra,-Wno-missing-field-initializers,-ffp-contract=off)
if(TINTYPE_WERROR)
    list(APPEND host_options -Werror)
    list(APPEND device_options -Werror=all-warnings)
endif()
target_compile_options(tintype_options INTERFACE
    "$<$<COMPILE_LANGUAGE:CXX>:${host_options}>"
    "$<$<COMPILE_LANGUAGE:CUDA>:${device_options}>")
