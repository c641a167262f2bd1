tintype_add_tests(import tintype_import PkgConfig::zip ZLIB::ZLIB)
