cmake_minimum_required(VERSION 3.25)
project(tintype VERSION 0.1.0 DESCRIPTION "A progressive path tracer" LANGUAGES C CXX)

option(TINTYPE_CUDA "Build the CUDA back end when the CUDA Toolkit is present" ON)
option(TINTYPE_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(TINTYPE_WERROR "Treat compiler warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

include(cmake/compilers.cmake)
include(cmake/layers.cmake)
include(cmake/embed.cmake)
add_subdirectory(third_party)
tintype_add_precompiled(tintype_precompiled HEADERS ${tintype_common_headers})

# Each layer may use only those above it in this list.
add_subdirectory(cuda/kernel)
add_subdirectory(src/core)
add_subdirectory(src/image)
add_subdirectory(src/scene)
add_subdirectory(src/import)
add_subdirectory(src/render)
foreach(layer IN ITEMS denoise checkpoint frames viewer cli mpi)
    if(EXISTS ${PROJECT_SOURCE_DIR}/src/${layer}/CMakeLists.txt)
        add_subdirectory(src/${layer})
    endif()
endforeach()

if(TINTYPE_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
