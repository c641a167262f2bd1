find_package(X11 REQUIRED)
tintype_add_tests(viewer tintype_viewer tintype_import tintype_glad tintype_imgui glfw X11::X11)
add_dependencies(viewer_tests tintype)
