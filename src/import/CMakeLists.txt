tintype_add_layer(import
    PUBLIC tintype_scene tintype_toml
    PRIVATE nlohmann_json::nlohmann_json  pugixml::pugixml meshoptimizer::meshoptimizer
            draco::draco PkgConfig::zip ZLIB::ZLIB TBB::tbb tintype_converters)
tintype_embed(tintype_import default_scene ${PROJECT_SOURCE_DIR}/scenes/default.toml)
tintype_guide_fuzzer(tintype_import)

# To choose where to break a line, toml++ casts the logarithm of a number to a size_t, though it may be negative.
if(TINTYPE_SANITIZE)
    set_property(SOURCE toml/library.cpp APPEND PROPERTY COMPILE_OPTIONS -fno-sanitize=float-cast-overflow)
endif()
