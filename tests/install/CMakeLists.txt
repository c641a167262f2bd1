if(NOT TINTYPE_INSTALL)
    return()
endif()
tintype_add_tests(install)
add_dependencies(install_tests tintype_installables)
set_source_files_properties(install_test.cpp PROPERTIES COMPILE_DEFINITIONS
    "TINTYPE_CMAKE=\"${CMAKE_COMMAND}\";TINTYPE_COMPILER=\"${CMAKE_CXX_COMPILER}\";TINTYPE_BUILD_DIR=\"${PROJECT_BINARY_DIR}\"")
