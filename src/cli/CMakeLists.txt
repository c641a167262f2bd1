tintype_add_layer(cli PRIVATE tintype_viewer tintype_render tintype_import CLI11::CLI11 nlohmann_json::nlohmann_json)
set_source_files_properties(arguments.cpp doctor.cpp PROPERTIES COMPILE_DEFINITIONS TINTYPE_VERSION="${PROJECT_VERSION}")

add_executable(tintype main.cpp)
target_link_libraries(tintype PRIVATE tintype_options tintype_cli tintype_scene)
set_target_properties(tintype PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
