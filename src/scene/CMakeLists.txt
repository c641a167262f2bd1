tintype_add_layer(scene PUBLIC tintype_image tintype_kernel PRIVATE TBB::tbb)
