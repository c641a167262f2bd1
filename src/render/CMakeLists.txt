tintype_add_layer(render PUBLIC tintype_scene PRIVATE tintype_embree TBB::tbb Threads::Threads)

if(TINTYPE_HAS_CUDA)
    tintype_add_cuda_sources(tintype_render
        cuda_backend.cpp devices.cpp gpu_film_device.cpp memory.cpp film_launches.cu gpu_scene_memory.cu launches.cu)
else()
    target_sources(tintype_render PRIVATE ${PROJECT_SOURCE_DIR}/cuda/backend/absent.cpp)
endif()

# Shading is most of the CPU's time. Like a GPU's, it may fuse and rearrange arithmetic: it tests no ray against a
# triangle. GCC keeps its records in registers only if they are split into scalars, whatever their size.
set(shading_options -ffp-contract=fast -freciprocal-math
    "$<$<CXX_COMPILER_ID:GNU>:-fno-tree-slp-vectorize;--param=sra-max-scalarization-size-Ospeed=512>")
set_source_files_properties(cpu/shading.cpp PROPERTIES COMPILE_OPTIONS "${shading_options}" SKIP_PRECOMPILE_HEADERS ON)
