# Every build compiles these, so that they keep up with the code. Only one with sanitizers has libFuzzer to link.
add_library(tintype_fuzz_targets OBJECT entry.cpp mutations.cpp scene_checks.cpp targets.cpp)
target_link_libraries(tintype_fuzz_targets PUBLIC tintype_test_support tintype_cli tintype_viewer ZLIB::ZLIB)
target_precompile_headers(tintype_fuzz_targets REUSE_FROM tintype_test_precompiled)

if(TINTYPE_SANITIZE)
    add_executable(fuzzer)
    target_link_libraries(fuzzer PRIVATE tintype_fuzz_targets)
    target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
    set_target_properties(fuzzer PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

    # That the harness still works. scripts/fuzz does the searching.
    add_test(NAME Fuzzer.RendersOurScenes COMMAND fuzzer --target=toml --render -runs=0 ${PROJECT_SOURCE_DIR}/scenes)
    add_test(NAME Fuzzer.MutatesASavedRender
             COMMAND fuzzer --target=exr -seed=1 -runs=500 -seed_inputs=${PROJECT_SOURCE_DIR}/tests/checkpoint/version1/render.exr)
endif()
