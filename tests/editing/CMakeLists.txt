tintype_add_tests(editing tintype_viewer)
target_sources(editing_tests PRIVATE ../viewer/desktop.cpp ../viewer/fixtures.cpp)
add_dependencies(editing_tests tintype)
