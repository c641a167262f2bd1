tintype_add_tests(image tintype_image PkgConfig::openexr PkgConfig::zstd ZLIB::ZLIB)
