# What a wheel holds besides the Python sources: the module, and the libraries that it needs.
include(${CMAKE_CURRENT_LIST_DIR}/carry_libraries.cmake)
system_library_path(system ${CMAKE_LIBRARY_ARCHITECTURE})
set_target_properties(tintype_python PROPERTIES INSTALL_RPATH "${system}:$ORIGIN/lib")
target_link_options(tintype_python PRIVATE LINKER:--disable-new-dtags)  # see carry_libraries

install(TARGETS tintype_python LIBRARY DESTINATION tintype)
install(CODE "
    cmake_policy(VERSION 3.25)
    include([[${CMAKE_CURRENT_LIST_DIR}/carry_libraries.cmake]])
    set(package \${CMAKE_INSTALL_PREFIX}/tintype)
    copy_licences(\${package}/licences \${compiled_in})
    carry_libraries(\${package}/lib \${package}/licences MODULES [[$<TARGET_FILE:tintype_python>]])")
