# CPack's .deb, which depends on the distribution's libraries, and .tar.gz, which carries them.
set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The Tintype developers")
set(CPACK_PACKAGE_VENDOR ${CPACK_PACKAGE_CONTACT})
set(CPACK_PACKAGE_DESCRIPTION [[
Opens glTF, USD, FBX, STEP, OBJ, PLY, pbrt and Mitsuba files, and shows them
converging on an NVIDIA GPU, or else on the CPU. It includes the command line,
the viewer and the C++ library.]])
set(CPACK_PACKAGE_FILE_NAME tintype-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/finish_package.cmake)
set(CPACK_TINTYPE_LIBRARY_ARCHITECTURE ${CMAKE_LIBRARY_ARCHITECTURE})  # for that script
set(CPACK_VERBATIM_VARIABLES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libgl1, fonts-inter")  # the viewer loads them when it opens
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libheif1, libassimp-dev, libocct-data-exchange-dev, python3-venv")  # for some formats

include(CPack)
