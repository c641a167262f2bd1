tintype_add_tests(image tintype_image PkgConfig::openexr ZLIB::ZLIB)
