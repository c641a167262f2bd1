tintype_add_layer(manual PUBLIC tintype_cli)

add_executable(tintype_manual_writer main.cpp)
target_compile_definitions(tintype_manual_writer PRIVATE TINTYPE_VERSION="${PROJECT_VERSION}")
target_link_libraries(tintype_manual_writer PRIVATE tintype_options tintype_manual)

set(pages tintype.1 tintype.bash tintype.zsh tintype.fish)
add_custom_command(OUTPUT ${pages} COMMAND tintype_manual_writer DEPENDS tintype_manual_writer
                   COMMENT "Writing the man page and the shells' completions")
add_custom_target(tintype_pages ALL DEPENDS ${pages})
