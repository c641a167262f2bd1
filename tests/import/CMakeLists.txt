tintype_add_tests(import tintype_import ZLIB::ZLIB)
