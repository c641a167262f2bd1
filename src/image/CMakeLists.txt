tintype_add_layer(image
    PUBLIC tintype_core
    PRIVATE PkgConfig::openexr PNG::PNG JPEG::JPEG PkgConfig::webp PkgConfig::stb TIFF::TIFF PkgConfig::zstd
            ZLIB::ZLIB TBB::tbb)
target_include_directories(tintype_image SYSTEM PRIVATE ${heif_INCLUDE_DIRS})  # the library is loaded when it is wanted
target_include_directories(tintype_image PRIVATE ${PROJECT_SOURCE_DIR}/shaders)
tintype_guide_fuzzer(tintype_image)
