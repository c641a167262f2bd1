find_package(X11 REQUIRED)
tintype_add_tests(editing tintype_viewer X11::X11)
target_sources(editing_tests PRIVATE ../viewer/desktop.cpp ../viewer/drop.cpp ../viewer/fixtures.cpp)
add_dependencies(editing_tests tintype)
