tintype_add_layer(viewer
    PUBLIC tintype_frames
    PRIVATE tintype_glad tintype_imgui glfw Fontconfig::Fontconfig Threads::Threads)

tintype_embed(tintype_viewer picture_vert ${PROJECT_SOURCE_DIR}/shaders/picture.vert)
tintype_embed(tintype_viewer picture_frag ${PROJECT_SOURCE_DIR}/shaders/picture.frag)
tintype_embed(tintype_viewer preview_filter_frag ${PROJECT_SOURCE_DIR}/shaders/preview_filter.frag)
tintype_embed(tintype_viewer tone_curves ${PROJECT_SOURCE_DIR}/shaders/tone_curves.glsl)

if(TINTYPE_HAS_CUDA)
    target_sources(tintype_viewer PRIVATE ${PROJECT_SOURCE_DIR}/cuda/backend/gl_interop.cpp)
    target_link_libraries(tintype_viewer PRIVATE CUDA::cudart_static)
else()
    target_sources(tintype_viewer PRIVATE ${PROJECT_SOURCE_DIR}/cuda/backend/gl_interop_absent.cpp)
endif()
