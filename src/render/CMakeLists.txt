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
