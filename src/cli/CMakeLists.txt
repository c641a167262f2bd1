tintype_add_layer(cli PUBLIC tintype_session tintype_compare PRIVATE tintype_viewer CLI11::CLI11 nlohmann_json::nlohmann_json)
set_source_files_properties(arguments.cpp doctor.cpp PROPERTIES COMPILE_DEFINITIONS TINTYPE_VERSION="${PROJECT_VERSION}")

tintype_guide_fuzzer(tintype_cli option_checks.cpp option_values.cpp thresholds.cpp)
tintype_sanitize_unoptimised(tintype_cli)

add_executable(tintype main.cpp)
target_link_libraries(tintype PRIVATE tintype_options tintype_cli)
set_target_properties(tintype PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
