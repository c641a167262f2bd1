tintype_add_tests(api tintype::tintype tintype_image)
add_dependencies(api_tests tintype)

# The example, built here too so that it is compiled with our warnings and linted.
add_executable(example_render ${PROJECT_SOURCE_DIR}/examples/render/main.cpp)
target_link_libraries(example_render PRIVATE tintype_options tintype::tintype)
