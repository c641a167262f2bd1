tintype_add_layer(film PUBLIC tintype_scene tintype_device PRIVATE TBB::tbb)
tintype_guide_fuzzer(tintype_film channels.cpp sample_set.cpp)
