# The extension module tintype._core. With the sources in python/, it makes the package.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module OPTIONAL_COMPONENTS Development.SABIModule)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
nanobind_add_module(tintype_python STABLE_ABI NB_SUPPRESS_WARNINGS ${sources})
target_link_libraries(tintype_python PRIVATE tintype_options tintype_live tintype_cli tintype_viewer)
target_link_options(tintype_python PRIVATE LINKER:--exclude-libs,ALL LINKER:--as-needed)
target_compile_definitions(tintype_python PRIVATE TINTYPE_VERSION="${PROJECT_VERSION}")

# The build folder gets a whole package, which the tests import.
set(package ${PROJECT_BINARY_DIR}/python/tintype)
set_target_properties(tintype_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package})
file(MAKE_DIRECTORY ${package})
file(GLOB modules CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/python/tintype/*.*)
foreach(module IN LISTS modules)
    cmake_path(GET module FILENAME name)
    file(CREATE_LINK ${module} ${package}/${name} SYMBOLIC)
endforeach()

if(SKBUILD)
    include(${PROJECT_SOURCE_DIR}/packaging/wheel.cmake)
endif()
