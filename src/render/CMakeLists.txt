tintype_add_layer(render PUBLIC tintype_film tintype_trace tintype_backend PRIVATE TBB::tbb Threads::Threads)
