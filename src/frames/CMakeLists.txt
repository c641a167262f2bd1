tintype_add_layer(frames PUBLIC tintype_checkpoint PRIVATE Threads::Threads)
tintype_guide_fuzzer(tintype_frames ledger.cpp)
