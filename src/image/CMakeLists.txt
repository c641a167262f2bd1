tintype_add_layer(image
    PUBLIC tintype_core
    PRIVATE OpenEXR::OpenEXR PNG::PNG JPEG::JPEG PkgConfig::webp PkgConfig::stb TBB::tbb)
