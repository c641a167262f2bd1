tintype_add_tests(core tintype_core)
