tintype_add_layer(viewer
    PUBLIC tintype_frames
    PRIVATE tintype_glad tintype_imgui glfw Fontconfig::Fontconfig Threads::Threads)
tintype_guide_fuzzer(tintype_viewer state/preferences.cpp)

tintype_embed(tintype_viewer picture_vert ${PROJECT_SOURCE_DIR}/shaders/picture.vert)
tintype_embed(tintype_viewer picture_frag ${PROJECT_SOURCE_DIR}/shaders/picture.frag)
tintype_embed(tintype_viewer preview_filter_frag ${PROJECT_SOURCE_DIR}/shaders/preview_filter.frag)
tintype_embed(tintype_viewer tone_curves ${PROJECT_SOURCE_DIR}/shaders/tone_curves.glsl)

if(TINTYPE_HAS_CUDA)
    tintype_add_cuda_sources(tintype_viewer gl_interop.cpp)
else()
    target_sources(tintype_viewer PRIVATE ${PROJECT_SOURCE_DIR}/cuda/backend/gl_interop_absent.cpp)
endif()
