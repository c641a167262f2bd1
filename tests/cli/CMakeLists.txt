tintype_add_tests(cli tintype_checkpoint nlohmann_json::nlohmann_json)
add_dependencies(cli_tests tintype)
