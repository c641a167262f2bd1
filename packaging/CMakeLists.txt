# What `cmake --install` puts where. The target `tintype_installables` builds all of it, and no tests.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/tintype)
write_basic_package_version_file(tintypeConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(TARGETS tintype_library EXPORT tintype FILE_SET HEADERS)
install(EXPORT tintype NAMESPACE tintype:: FILE tintypeConfig.cmake DESTINATION ${config_folder})
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/tintypeConfigVersion.cmake DESTINATION ${config_folder})

if(NOT TINTYPE_PROGRAMS)
    return()
endif()

set(programs tintype)
if(TARGET tintype-mpi)
    list(APPEND programs tintype-mpi)
    set_target_properties(tintype-mpi PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)  # a cluster's MPI is in no usual place
endif()
install(TARGETS ${programs})
add_custom_target(tintype_installables)
add_dependencies(tintype_installables ${programs} tintype_library tintype_pages)

set(pages ${PROJECT_BINARY_DIR}/src/manual)
set(share ${CMAKE_INSTALL_DATADIR})
install(FILES ${pages}/tintype.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${pages}/tintype.bash DESTINATION ${share}/bash-completion/completions RENAME tintype)
install(FILES ${pages}/tintype.zsh DESTINATION ${share}/zsh/site-functions RENAME _tintype)
install(FILES ${pages}/tintype.fish DESTINATION ${share}/fish/vendor_completions.d)
install(FILES tintype.desktop DESTINATION ${share}/applications)
install(FILES tintype.svg DESTINATION ${share}/icons/hicolor/scalable/apps)

# Laid out as in the repository, so that the manual's links hold.
install(FILES ../README.md ../LICENSE ../CONTRIBUTING.md TYPE DOC)
install(FILES ../third_party/README.md DESTINATION ${CMAKE_INSTALL_DOCDIR}/third_party)
install(DIRECTORY ../docs ../scenes ../examples TYPE DOC PATTERN build EXCLUDE)

if(PROJECT_IS_TOP_LEVEL)
    include(packages.cmake)
endif()
