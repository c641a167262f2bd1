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
