tintype_add_layer(frames PUBLIC tintype_checkpoint PRIVATE Threads::Threads)
