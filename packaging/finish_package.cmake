# CPack runs this on the installed tree, just before it packs it.
cmake_minimum_required(VERSION 3.25)
set(tree ${CPACK_TEMPORARY_DIRECTORY})

# Where Debian's tools expect the licence, a compressed man page, and zsh's completions.
function(follow_debian_policy)
    set(share ${tree}/usr/share)
    file(RENAME ${share}/doc/tintype/LICENSE ${share}/doc/tintype/copyright)
    file(CREATE_LINK copyright ${share}/doc/tintype/LICENSE SYMBOLIC)
    file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)
    execute_process(COMMAND gzip -9n ${share}/man/man1/tintype.1 COMMAND_ERROR_IS_FATAL ANY)
endfunction()

function(copy_licences prefix)
    foreach(package IN LISTS ARGN)
        file(COPY_FILE /usr/share/doc/${package}/copyright ${prefix}/share/doc/tintype/third_party/${package}.txt)
    endforeach()
endfunction()

function(copy_licence_of library)
    cmake_path(GET library FILENAME name)
    execute_process(COMMAND dpkg-query --search */${name} OUTPUT_VARIABLE owner COMMAND_ERROR_IS_FATAL ANY)
    string(REGEX MATCH "^[^:]+" package "${owner}")
    copy_licences(${tree} ${package})
endfunction()

# Every library but the C and C++ runtimes comes along. The system's own copy is tried first, because a graphics driver
# may need a newer X11 or zlib than ours.
function(carry_libraries)
    find_program(patchelf patchelf REQUIRED)
    file(GLOB_RECURSE own_library ${tree}/libtintype.so.*.*)
    file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${tree}/bin/tintype LIBRARIES ${own_library} RESOLVED_DEPENDENCIES_VAR needed
         PRE_EXCLUDE_REGEXES "^(ld-linux.*|lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+))\\.so")

    set(carried ${tree}/lib/tintype)
    set(system /usr/lib/${CPACK_TINTYPE_LIBRARY_ARCHITECTURE}:/usr/lib64)
    file(MAKE_DIRECTORY ${carried})
    foreach(library IN LISTS needed)
        cmake_path(GET library FILENAME name)
        file(REAL_PATH ${library} content)
        file(COPY_FILE ${content} ${carried}/${name})
        copy_licence_of(${content})
    endforeach()

    foreach(binary ${tree}/bin/tintype ${own_library})
        cmake_path(GET binary PARENT_PATH folder)
        file(RELATIVE_PATH way ${folder} ${carried})
        # An RPATH, unlike a RUNPATH, also serves the libraries' own libraries.
        execute_process(COMMAND ${patchelf} --force-rpath --set-rpath ${system}:$ORIGIN/${way} ${binary}
                        COMMAND_ERROR_IS_FATAL ANY)
    endforeach()
endfunction()

set(compiled_in libcli11-dev libglm-dev libimgui-dev nlohmann-json3-dev python3-glad)
if(CPACK_GENERATOR STREQUAL DEB)
    copy_licences(${tree}/usr ${compiled_in})
    follow_debian_policy()
else()
    copy_licences(${tree} ${compiled_in})
    file(COPY /usr/share/common-licenses/Apache-2.0 DESTINATION ${tree}/share/doc/tintype/third_party)  # they cite it
    carry_libraries()
endif()
