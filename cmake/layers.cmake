# tintype_add_precompiled(NAME library... HEADERS header...)
# Parsing the standard library and GLM is most of the time that a small file takes, so it is done once.
function(tintype_add_precompiled name)
    cmake_parse_arguments(PARSE_ARGV 1 shared "" "" "HEADERS")
    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/empty.cpp CONTENT "")
    add_library(${name} OBJECT ${PROJECT_BINARY_DIR}/generated/empty.cpp)
    target_link_libraries(${name} PRIVATE tintype_options fmt::fmt glm::glm ${shared_UNPARSED_ARGUMENTS})
    list(TRANSFORM shared_HEADERS REPLACE "(.+)" "$<$<COMPILE_LANGUAGE:CXX>:<\\1$<ANGLE-R>>")
    target_precompile_headers(${name} PRIVATE ${shared_HEADERS})
endfunction()

set(tintype_common_headers
    algorithm array chrono cmath filesystem functional map memory mutex numeric optional set span string string_view
    unordered_map variant vector fmt/core.h glm/glm.hpp)

# tintype_add_layer(NAME [PUBLIC library...] [PRIVATE library...])
# Makes the library tintype_NAME from every .cpp file in and below the current folder.
function(tintype_add_layer name)
    cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "PUBLIC;PRIVATE")
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
    list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
    add_library(tintype_${name} STATIC ${sources})
    target_include_directories(tintype_${name} PUBLIC ${PROJECT_SOURCE_DIR}/src)
    target_link_libraries(tintype_${name} PUBLIC ${layer_PUBLIC} PRIVATE tintype_options ${layer_PRIVATE})
    target_precompile_headers(tintype_${name} REUSE_FROM tintype_precompiled)
endfunction()

# tintype_add_cuda_sources(TARGET file...)
# Adds files of cuda/backend. They alone see the Toolkit's headers, so every other file is compiled as it would be
# without it, and turning TINTYPE_CUDA on or off rebuilds next to nothing.
function(tintype_add_cuda_sources target)
    list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/cuda/backend/ OUTPUT_VARIABLE sources)
    target_sources(${target} PRIVATE ${sources})
    target_link_libraries(${target} PRIVATE $<LINK_ONLY:CUDA::cudart_static>)
    list(FILTER sources INCLUDE REGEX "\\.cpp$")
    tintype_cuda_include_options(includes)
    set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS "${includes}")
endfunction()
