tintype_add_layer(core PUBLIC fmt::fmt glm::glm PRIVATE PkgConfig::xxhash PkgConfig::utf8proc ${CMAKE_DL_LIBS})
tintype_guide_fuzzer(tintype_core)
