# Programs that read other formats with a heavy library. Their bytes are carried inside ours, so every package has them.
add_library(tintype_converters STATIC)

# Makes a converter from the files of a folder, if `library` has been found. Sanitizers would only slow those libraries.
function(tintype_add_converter name library)
    if(NOT TARGET ${library} OR TINTYPE_SANITIZE)
        message(STATUS "The ${name} converter is left out")
        tintype_embed_file(tintype_converters ${name}_converter)
        return()
    endif()
    file(GLOB sources CONFIGURE_DEPENDS ${name}/*.cpp)
    add_executable(${name}_converter ${sources})
    target_link_libraries(${name}_converter PRIVATE tintype_handover ${library})
    target_link_options(${name}_converter PRIVATE -s)
    set_target_properties(${name}_converter PROPERTIES RUNTIME_OUTPUT_DIRECTORY $<1:${CMAKE_CURRENT_BINARY_DIR}>)
    add_dependencies(tintype_converters ${name}_converter)
    tintype_embed_file(tintype_converters ${name}_converter ${CMAKE_CURRENT_BINARY_DIR}/${name}_converter)
endfunction()

add_library(tintype_handover STATIC EXCLUDE_FROM_ALL handover.cpp)
target_include_directories(tintype_handover PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(tintype_handover PUBLIC tintype_options glm::glm nlohmann_json::nlohmann_json)

tintype_add_converter(assimp tintype_assimp)
tintype_add_converter(cad tintype_occt)

# Python runs a zip archive that has a __main__.py.
file(GLOB scripts CONFIGURE_DEPENDS usd/*.py)
set(archive ${CMAKE_CURRENT_BINARY_DIR}/usd_converter.zip)
add_custom_command(OUTPUT ${archive} DEPENDS ${scripts} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/usd VERBATIM
    COMMAND ${CMAKE_COMMAND} -E tar cf ${archive} --format=zip --mtime=2000-01-01 ${scripts})
tintype_embed_file(tintype_converters usd_converter ${archive})
