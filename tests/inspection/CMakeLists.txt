find_package(X11 REQUIRED)
tintype_add_tests(inspection tintype_viewer tintype_import tintype_glad glfw X11::X11)
target_sources(inspection_tests PRIVATE ../viewer/desktop.cpp ../viewer/drop.cpp ../viewer/fixtures.cpp)
add_dependencies(inspection_tests tintype)
