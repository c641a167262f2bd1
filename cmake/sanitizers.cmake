# With TINTYPE_SANITIZE, everything is built for AddressSanitizer and UBSan, and any finding ends the program.

if(TINTYPE_SANITIZE)
    if(NOT CMAKE_CXX_COMPILER_ID STREQUAL Clang OR TINTYPE_HAS_CUDA)
        message(FATAL_ERROR "TINTYPE_SANITIZE needs Clang, and TINTYPE_CUDA=OFF; the preset `sanitize` sets both")
    endif()
    target_compile_options(tintype_options INTERFACE
        -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer -gline-tables-only)
    string(APPEND CMAKE_CXX_FLAGS_RELEASE " -O1")
    # The assertions catch an index that is past a vector's size but within its capacity.
    target_compile_definitions(tintype_options INTERFACE TINTYPE_SANITIZE _GLIBCXX_ASSERTIONS)
    target_link_options(tintype_options INTERFACE -fsanitize=address,undefined)

    add_library(tintype_sanitizer_defaults OBJECT ${CMAKE_CURRENT_LIST_DIR}/sanitizer_defaults.cpp)
    set_target_properties(tintype_sanitizer_defaults PROPERTIES CXX_VISIBILITY_PRESET default)
    target_link_libraries(tintype_options INTERFACE $<TARGET_OBJECTS:tintype_sanitizer_defaults>)
endif()

# tintype_guide_fuzzer(TARGET [file...])
# Lets libFuzzer see the branches that TARGET takes, or only those files of it. That is too slow for the render loop.
function(tintype_guide_fuzzer target)
    # Spelt out, because -fsanitize=fuzzer-no-link would rule out the shared precompiled header.
    set(coverage -fsanitize-coverage=inline-8bit-counters,indirect-calls,trace-cmp,pc-table)
    if(TINTYPE_SANITIZE AND ARGN)
        set_property(SOURCE ${ARGN} APPEND PROPERTY COMPILE_OPTIONS ${coverage})
    elseif(TINTYPE_SANITIZE)
        target_compile_options(${target} PRIVATE ${coverage})
    endif()
endfunction()

# tintype_sanitize_unoptimised(TARGET)
# For code that takes longer to compile than to run. Optimising its checks is most of a sanitized build.
function(tintype_sanitize_unoptimised target)
    if(TINTYPE_SANITIZE)
        # The shared precompiled header differs only in defining __OPTIMIZE__.
        target_compile_options(${target} PRIVATE -O0 "SHELL:-Xclang -fno-validate-pch")
    endif()
endfunction()
