tintype_add_layer(checkpoint PUBLIC tintype_render tintype_import tintype_denoise)
set_source_files_properties(header.cpp PROPERTIES COMPILE_DEFINITIONS TINTYPE_VERSION="${PROJECT_VERSION}")
tintype_embed(tintype_checkpoint default_scene ${PROJECT_SOURCE_DIR}/scenes/default.toml)
tintype_guide_fuzzer(tintype_checkpoint)
