# tintype_embed(TARGET NAME FILE)
# Lets TARGET include "embedded/NAME.h", which defines tintype::embedded::NAME as a string_view of the text in FILE.
function(tintype_embed target name file)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
    file(READ ${file} text)
    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/embedded/${name}.h @ONLY CONTENT [[
#pragma once
#include <string_view>
namespace tintype::embedded {
inline constexpr std::string_view @name@ = R"embedded(@text@)embedded";
}
]])
    target_include_directories(${target} SYSTEM PRIVATE ${PROJECT_BINARY_DIR}/generated)
endfunction()

# tintype_embed_built(TARGET NAME OBJECTS)
# Defines that string_view in TARGET, which declares it, from the one text file that the object library OBJECTS builds.
function(tintype_embed_built target name objects)
    set(source ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
    set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embed_built.cmake)
    add_custom_command(OUTPUT ${source} DEPENDS ${objects} $<TARGET_OBJECTS:${objects}> ${script} VERBATIM
        COMMAND ${CMAKE_COMMAND} -DNAME=${name} -DINPUT=$<TARGET_OBJECTS:${objects}> -DOUTPUT=${source} -P ${script})
    target_sources(${target} PRIVATE ${source})
    set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS -Wno-overlength-strings)
endfunction()

# tintype_embed_file(TARGET NAME [FILE])
# Defines `std::string_view tintype::embedded::NAME()` in TARGET, which gives the bytes of a file that the build makes,
# or none if there is no FILE.
function(tintype_embed_file target name)
    set(source ${CMAKE_CURRENT_BINARY_DIR}/${name}_bytes.cpp)
    if(ARGN)
        set(bytes ".incbin \"${ARGV2}\"")
    endif()
    file(CONFIGURE OUTPUT ${source} @ONLY CONTENT [[
#include <string_view>
asm(R"(
.pushsection .rodata
tintype_@name@_begin: @bytes@
tintype_@name@_end:
.popsection
)");
extern "C" __attribute__((visibility("hidden"))) const char tintype_@name@_begin[], tintype_@name@_end[];
namespace tintype::embedded {
std::string_view @name@() { return {&tintype_@name@_begin[0], &tintype_@name@_end[0]}; }
}
]])
    target_sources(${target} PRIVATE ${source})
    set_source_files_properties(${source} PROPERTIES OBJECT_DEPENDS "${ARGN}")
endfunction()
