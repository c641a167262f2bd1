# The search for OptiX's headers, which are all that the build needs of it. It also works in a script, which is how it
# is tested.

function(tintype_check_optix_version is_fit folder)
    file(STRINGS ${folder}/optix.h line REGEX "^#define OPTIX_VERSION +[0-9]+")
    if(NOT line MATCHES "([0-9]+)" OR CMAKE_MATCH_1 LESS 80000)
        set(${is_fit} FALSE PARENT_SCOPE)
    endif()
endfunction()

# tintype_find_optix(OUT)
# The folder that holds optix.h, or nothing. TINTYPE_OPTIX is AUTO, ON (which makes their absence an error) or OFF.
function(tintype_find_optix out)
    set(${out} "" PARENT_SCOPE)
    string(TOUPPER "${TINTYPE_OPTIX}" wanted)
    if(NOT wanted)
        return()
    endif()

    file(GLOB sdks /opt/NVIDIA-OptiX-SDK-* /usr/local/NVIDIA-OptiX-SDK-* $ENV{HOME}/NVIDIA-OptiX-SDK-*)
    list(SORT sdks COMPARE NATURAL)  # the oldest runs on the most drivers
    find_path(optix_headers optix.h NO_CACHE VALIDATOR tintype_check_optix_version PATH_SUFFIXES include
              HINTS ${OptiX_ROOT} ${OptiX_INSTALL_DIR} ENV OptiX_ROOT ENV OptiX_INSTALL_DIR ${TINTYPE_OPTIX_LAST_FOUND}
              PATHS /opt/optix /usr/local/optix ${sdks})
    if(optix_headers)
        get_filename_component(optix_headers ${optix_headers} ABSOLUTE)
        set(TINTYPE_OPTIX_LAST_FOUND ${optix_headers} CACHE INTERNAL "So that the variable need not stay set")
        set(${out} ${optix_headers} PARENT_SCOPE)
        return()
    endif()

    set(cause "the headers of OptiX 8.0 or later were not found")
    set(fix "Get them from https://github.com/NVIDIA/optix-dev (tag v8.0.0), and set OptiX_ROOT to their folder")
    if(wanted STREQUAL "AUTO")
        message(NOTICE "Tintype: ${cause}; this build does not use RT cores. ${fix}")
    else()
        message(FATAL_ERROR "Tintype: ${cause}. ${fix}; or set TINTYPE_OPTIX=OFF to build without RT cores")
    endif()
endfunction()
