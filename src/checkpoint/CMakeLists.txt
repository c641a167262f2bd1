tintype_add_layer(checkpoint PUBLIC tintype_render tintype_import tintype_denoise)
tintype_embed(tintype_checkpoint default_scene ${PROJECT_SOURCE_DIR}/scenes/default.toml)
