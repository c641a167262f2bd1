find_package(GTest REQUIRED)
find_package(X11 REQUIRED)
include(GoogleTest)
set(CMAKE_POSITION_INDEPENDENT_CODE OFF)  # or the programs and their libraries could not share a precompiled header

string(REPLACE "-O2" "-O1" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")  # they spend their time in the layers

tintype_add_precompiled(tintype_test_precompiled GTest::gmock HEADERS ${tintype_common_headers} gmock/gmock.h)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(tintype_test_support STATIC ${support_sources})
target_include_directories(tintype_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(tintype_test_support PUBLIC tintype_options tintype_core GTest::gmock PRIVATE tintype_image PkgConfig::zip)
target_precompile_headers(tintype_test_support REUSE_FROM tintype_test_precompiled)
set_source_files_properties(support/files.cpp PROPERTIES COMPILE_DEFINITIONS TINTYPE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# tintype_add_fixtures(NAME LINK library... SOURCES file...)
# Makes the library NAME_fixtures, for files that several test programs use.
function(tintype_add_fixtures name)
    cmake_parse_arguments(PARSE_ARGV 1 fixtures "" "" "LINK;SOURCES")
    add_library(${name}_fixtures STATIC ${fixtures_SOURCES})
    target_link_libraries(${name}_fixtures PUBLIC tintype_test_support ${fixtures_LINK})
    target_precompile_headers(${name}_fixtures REUSE_FROM tintype_test_precompiled)
endfunction()

# tintype_add_tests(NAME library...)
# Makes the program NAME_tests from the .cpp files of the current folder. Suites whose name contains "Corpus" read
# other people's files from the shared data folder, and carry the label `corpus`. The others carry the label NAME. The
# suite WholeGpu fills the GPU's memory, so nothing runs beside it.
function(tintype_add_tests name)
    file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
    if(TARGET ${name}_fixtures)
        get_target_property(fixtures ${name}_fixtures SOURCES)
        list(REMOVE_ITEM sources ${fixtures})
    endif()
    add_executable(${name}_tests ${sources})
    target_link_libraries(${name}_tests PRIVATE tintype_test_support GTest::gmock_main ${ARGN})
    target_precompile_headers(${name}_tests REUSE_FROM tintype_test_precompiled)
    if(NOT name MATCHES "^(kernel|pictures|properties|render)$")  # which compile kernel code themselves
        tintype_sanitize_unoptimised(${name}_tests)
    endif()
    set_target_properties(${name}_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
    gtest_discover_tests(${name}_tests TEST_FILTER "-*Corpus*:WholeGpu.*" NO_PRETTY_VALUES DISCOVERY_TIMEOUT 60
                         PROPERTIES TIMEOUT 600 LABELS ${name})
    gtest_discover_tests(${name}_tests TEST_FILTER "*Corpus*" NO_PRETTY_VALUES DISCOVERY_TIMEOUT 60
                         PROPERTIES TIMEOUT 600 LABELS corpus)
    gtest_discover_tests(${name}_tests TEST_FILTER "WholeGpu.*" NO_PRETTY_VALUES DISCOVERY_TIMEOUT 60
                         PROPERTIES TIMEOUT 600 LABELS ${name} RUN_SERIAL ON)
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
    cmake_path(GET suite PARENT_PATH folder)
    add_subdirectory(${folder})
endforeach()
