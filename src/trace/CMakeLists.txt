tintype_add_layer(trace PUBLIC tintype_device PRIVATE tintype_embree TBB::tbb)
