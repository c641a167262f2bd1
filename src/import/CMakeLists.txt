tintype_add_layer(import
    PUBLIC tintype_scene tintype_toml
    PRIVATE nlohmann_json::nlohmann_json  pugixml::pugixml meshoptimizer::meshoptimizer
            draco::draco ZLIB::ZLIB TBB::tbb)
tintype_embed(tintype_import default_scene ${PROJECT_SOURCE_DIR}/scenes/default.toml)
tintype_guide_fuzzer(tintype_import)
