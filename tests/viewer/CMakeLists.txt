
tintype_add_fixtures(viewer LINK tintype_viewer X11::X11 SOURCES desktop.cpp drop.cpp fixtures.cpp)
tintype_add_tests(viewer viewer_fixtures tintype_glad tintype_imgui glfw)
add_dependencies(viewer_tests tintype mock_driver)
