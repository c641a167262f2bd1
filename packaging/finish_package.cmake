# CPack runs this on the installed tree, just before it packs it.
cmake_minimum_required(VERSION 3.25)
include(${CMAKE_CURRENT_LIST_DIR}/carry_libraries.cmake)
set(tree ${CPACK_TEMPORARY_DIRECTORY})

# Where Debian's tools expect the licence, a compressed man page, and zsh's completions.
function(follow_debian_policy)
    set(share ${tree}/usr/share)
    file(RENAME ${share}/doc/tintype/LICENSE ${share}/doc/tintype/copyright)
    file(CREATE_LINK copyright ${share}/doc/tintype/LICENSE SYMBOLIC)
    file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)
    execute_process(COMMAND gzip -9n ${share}/man/man1/tintype.1 COMMAND_ERROR_IS_FATAL ANY)
endfunction()

function(make_self_contained)
    find_program(patchelf patchelf REQUIRED)
    file(GLOB_RECURSE own_library ${tree}/libtintype.so.*.*)
    set(carried ${tree}/lib/tintype)
    carry_libraries(${carried} ${tree}/${licences} EXECUTABLES ${tree}/bin/tintype LIBRARIES ${own_library})

    system_library_path(system ${CPACK_TINTYPE_LIBRARY_ARCHITECTURE})
    foreach(binary ${tree}/bin/tintype ${own_library})
        cmake_path(GET binary PARENT_PATH folder)
        file(RELATIVE_PATH way ${folder} ${carried})
        execute_process(COMMAND ${patchelf} --force-rpath --set-rpath ${system}:$ORIGIN/${way} ${binary}
                        COMMAND_ERROR_IS_FATAL ANY)
    endforeach()
endfunction()

set(licences share/doc/tintype/third_party)
if(CPACK_GENERATOR STREQUAL DEB)
    copy_licences(${tree}/usr/${licences} ${compiled_in})
    follow_debian_policy()
else()
    copy_licences(${tree}/${licences} ${compiled_in})
    make_self_contained()
endif()
