tintype_add_tests(properties tintype_checkpoint)
target_sources(properties_tests PRIVATE ../render/stage.cpp)
