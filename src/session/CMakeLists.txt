tintype_add_layer(session PUBLIC tintype_checkpoint PRIVATE Threads::Threads)
tintype_guide_fuzzer(tintype_session ledger.cpp)
