# Fits the build to the Toolkit in CMAKE_CUDA_COMPILER. These functions also work in a script, which is how they are tested.

# tintype_choose_cuda_architectures(OUT)
# Machine code for the cards in this computer, as far as the Toolkit knows them. With none of those, one binary for
# data-centre cards, and PTX that a driver can compile for any card from Turing on.
function(tintype_choose_cuda_architectures out)
    execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                    OUTPUT_VARIABLE cards RESULT_VARIABLE no_driver ERROR_QUIET)
    if(no_driver)
        set(cards "")  # what it printed is a complaint, which may hold version numbers
    endif()
    string(REGEX MATCHALL "[0-9]+\\.[0-9]" cards "${cards}")
    string(REPLACE "." "" cards "${cards}")
    list(REMOVE_DUPLICATES cards)

    execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --list-gpu-code OUTPUT_VARIABLE known)
    string(REGEX MATCHALL "[0-9]+" known "${known}")
    list(SORT known COMPARE NATURAL)
    list(GET known 0 oldest)

    set(architectures "")
    foreach(card IN LISTS cards)
        if(card IN_LIST known)
            list(APPEND architectures ${card})
        elseif(card GREATER 75)
            list(APPEND architectures 75-virtual)
            message(NOTICE "Tintype: this CUDA Toolkit does not know the sm_${card} card, which gets PTX for the driver to compile")
        elseif(card GREATER_EQUAL 50)
            message(NOTICE "Tintype: the sm_${card} card is left out, because this CUDA Toolkit starts at sm_${oldest}; "
                           "to use it, build with CUDA 12")
        else()
            message(NOTICE "Tintype: the sm_${card} card is left out, because it is too old for CUDA 12")
        endif()
    endforeach()
    list(REMOVE_DUPLICATES architectures)
    if(NOT architectures)
        set(architectures 75-virtual 90-real)
    endif()
    set(${out} ${architectures} PARENT_SCOPE)
endfunction()

# tintype_choose_cuda_host_compiler(FOUND)
# A distribution's default GCC is often newer than its nvcc accepts. If so, this sets CMAKE_CUDA_HOST_COMPILER to the
# newest one that it does accept. The user's own choice stands.
function(tintype_choose_cuda_host_compiler found)
    set(${found} ON PARENT_SCOPE)
    if(CMAKE_CUDA_HOST_COMPILER OR NOT "$ENV{CUDAHOSTCXX}" STREQUAL "" OR CMAKE_CUDA_COMPILER_LOADED
       OR CMAKE_CUDA_COMPILER STREQUAL "${TINTYPE_WORKING_NVCC}")
        return()
    endif()

    set(probe ${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/host_compiler_probe.cu)
    file(WRITE ${probe} "#include <cmath>\n")
    separate_arguments(flags NATIVE_COMMAND "${CMAKE_CUDA_FLAGS} $ENV{CUDAFLAGS}")
    set(compile ${CMAKE_CUDA_COMPILER} ${flags} -std=c++20 --cuda ${probe} -o ${probe}.ii)
    execute_process(COMMAND ${compile} RESULT_VARIABLE refused OUTPUT_VARIABLE complaint ERROR_VARIABLE complaint)
    if(NOT refused)
        set(TINTYPE_WORKING_NVCC ${CMAKE_CUDA_COMPILER} CACHE INTERNAL "An nvcc that accepts its default host compiler")
        return()
    endif()

    foreach(version RANGE 20 12 -1)
        find_program(gcc_${version} g++-${version} NO_CACHE)
        if(gcc_${version})
            execute_process(COMMAND ${compile} -ccbin ${gcc_${version}} RESULT_VARIABLE refused OUTPUT_QUIET ERROR_QUIET)
            if(NOT refused)
                set(CMAKE_CUDA_HOST_COMPILER ${gcc_${version}} CACHE FILEPATH "The compiler that nvcc uses" FORCE)
                return()
            endif()
        endif()
    endforeach()

    if(complaint MATCHES "[^\n]*error[^\n]*")
        set(complaint "${CMAKE_MATCH_0}")
    endif()
    message(NOTICE "Tintype: ${CMAKE_CUDA_COMPILER} works with none of this computer's compilers; this build renders on the "
                   "CPU only. Install a g++ that it supports, or a newer CUDA Toolkit. It said:\n  ${complaint}")
    set(${found} OFF PARENT_SCOPE)
endfunction()

# tintype_cuda_include_options(OUT)
# What the C++ compiler needs to see the Toolkit's headers. Debian and Ubuntu keep them in /usr/include, and naming that
# would move it ahead of the C++ library, whose #include_next would then find nothing.
function(tintype_cuda_include_options out)
    set(folders ${CUDAToolkit_INCLUDE_DIRS})
    list(REMOVE_ITEM folders /usr/include ${CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES})
    list(TRANSFORM folders PREPEND -isystem)
    set(${out} "${folders}" PARENT_SCOPE)
endfunction()

# tintype_list_cuda_architectures(OUT)
# CMAKE_CUDA_ARCHITECTURES with `native`, `all` and `all-major` spelled out, and with spaces between them.
function(tintype_list_cuda_architectures out)
    set(architectures "${CMAKE_CUDA_ARCHITECTURES}")
    if(architectures MATCHES "^(native|all|all-major)$")
        string(TOUPPER ${architectures} keyword)
        string(REPLACE "-" "_" keyword ${keyword})
        set(architectures "${CMAKE_CUDA_ARCHITECTURES_${keyword}}")
    endif()
    list(FILTER architectures INCLUDE REGEX "^[0-9]")
    list(JOIN architectures " " architectures)
    set(${out} "${architectures}" PARENT_SCOPE)
endfunction()
