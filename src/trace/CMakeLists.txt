tintype_add_layer(trace PUBLIC tintype_device PRIVATE tintype_embree TBB::tbb)

# Only a processor that has these instructions calls into these files.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    set_source_files_properties(lanes/step_avx2.cpp PROPERTIES COMPILE_OPTIONS -march=x86-64-v3 SKIP_PRECOMPILE_HEADERS ON)
    set_source_files_properties(lanes/step_avx512.cpp PROPERTIES COMPILE_OPTIONS -march=x86-64-v4 SKIP_PRECOMPILE_HEADERS ON)
endif()
