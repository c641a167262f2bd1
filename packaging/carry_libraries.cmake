# For packages that bring their libraries with them.

set(compiled_in libcli11-dev libglm-dev libimgui-dev nlohmann-json3-dev python3-glad)

# copy_licences(FOLDER package...)
# From Debian's packages, where the system has them.
function(copy_licences folder)
    file(MAKE_DIRECTORY ${folder})
    foreach(package IN LISTS ARGN)
        if(EXISTS /usr/share/doc/${package}/copyright)
            file(COPY_FILE /usr/share/doc/${package}/copyright ${folder}/${package}.txt)
        endif()
    endforeach()
endfunction()

# The start of an RPATH. The system's own copy of a library is tried first, because a graphics driver may need a newer
# X11 or zlib than ours.
function(system_library_path out)
    set(${out} /usr/lib/${ARGN}:/usr/lib64 PARENT_SCOPE)
endfunction()

# carry_libraries(FOLDER LICENCES [EXECUTABLES file...] [LIBRARIES file...] [MODULES file...])
# Copies every library that the files need but the C and C++ runtimes. The files must find FOLDER by an RPATH, which
# unlike a RUNPATH also serves the libraries' own libraries.
function(carry_libraries folder licences)
    file(GET_RUNTIME_DEPENDENCIES ${ARGN} RESOLVED_DEPENDENCIES_VAR needed
         PRE_EXCLUDE_REGEXES "^(ld-linux.*|lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+))\\.so")
    file(MAKE_DIRECTORY ${folder})
    foreach(library IN LISTS needed)
        cmake_path(GET library FILENAME name)
        file(REAL_PATH ${library} content)
        file(COPY_FILE ${content} ${folder}/${name})
        cmake_path(GET content FILENAME content_name)
        execute_process(COMMAND dpkg-query --search */${content_name} OUTPUT_VARIABLE owner)
        string(REGEX MATCH "^[^:]+" package "${owner}")
        copy_licences(${licences} ${package})
    endforeach()
    if(EXISTS /usr/share/common-licenses/Apache-2.0)
        file(COPY /usr/share/common-licenses/Apache-2.0 DESTINATION ${licences})  # they cite it
    endif()
endfunction()
