cmake_minimum_required(VERSION 3.25)
project(render LANGUAGES CXX)

set(TINTYPE_REPOSITORY "" CACHE STRING "A git URL to build Tintype from; if empty, an installed one is used")
set(TINTYPE_TAG main CACHE STRING "The branch, tag or commit of that repository")

if(TINTYPE_REPOSITORY)
    include(FetchContent)
    FetchContent_Declare(tintype GIT_REPOSITORY ${TINTYPE_REPOSITORY} GIT_TAG ${TINTYPE_TAG})
    FetchContent_MakeAvailable(tintype)
else()
    find_package(tintype 0.2 REQUIRED)
endif()

add_executable(render main.cpp)
target_link_libraries(render PRIVATE tintype::tintype)
