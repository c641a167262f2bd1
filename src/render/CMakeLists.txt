tintype_add_layer(render PUBLIC tintype_scene PRIVATE tintype_embree TBB::tbb Threads::Threads)

set(backend ${PROJECT_SOURCE_DIR}/cuda/backend)
if(TINTYPE_HAS_CUDA)
    target_sources(tintype_render PRIVATE
        ${backend}/cuda_backend.cpp ${backend}/devices.cpp ${backend}/gpu_film_device.cpp ${backend}/memory.cpp
        ${backend}/film_launches.cu ${backend}/gpu_scene_memory.cu ${backend}/launches.cu)
    target_link_libraries(tintype_render PRIVATE CUDA::cudart_static)
else()
    target_sources(tintype_render PRIVATE ${backend}/absent.cpp)
endif()

# Shading is most of the CPU's time. Like a GPU's, it may fuse and rearrange arithmetic: it tests no ray against a
# triangle. GCC keeps its records in registers only if they are split into scalars, whatever their size.
set(shading_options -ffp-contract=fast -freciprocal-math
    "$<$<CXX_COMPILER_ID:GNU>:-fno-tree-slp-vectorize;--param=sra-max-scalarization-size-Ospeed=512>")
set_source_files_properties(cpu/shading.cpp PROPERTIES COMPILE_OPTIONS "${shading_options}" SKIP_PRECOMPILE_HEADERS ON)
