tintype_add_fixtures(render LINK tintype_session SOURCES stage.cpp)
tintype_add_tests(render render_fixtures)
