tintype_add_tests(cli tintype_cli nlohmann_json::nlohmann_json)
add_dependencies(cli_tests tintype)
