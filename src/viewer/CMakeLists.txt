tintype_add_layer(viewer
    PUBLIC tintype_session tintype_compare
    PRIVATE tintype_glad tintype_imgui tintype_wayland glfw Fontconfig::Fontconfig Threads::Threads)
tintype_guide_fuzzer(tintype_viewer files/preferences.cpp files/migrate_preferences.cpp)
tintype_sanitize_unoptimised(tintype_viewer)

tintype_embed(tintype_viewer picture_vert ${PROJECT_SOURCE_DIR}/shaders/picture.vert)
tintype_embed(tintype_viewer picture_frag ${PROJECT_SOURCE_DIR}/shaders/picture.frag)
tintype_embed(tintype_viewer preview_filter_frag ${PROJECT_SOURCE_DIR}/shaders/preview_filter.frag)
tintype_embed(tintype_viewer tone_curves ${PROJECT_SOURCE_DIR}/shaders/tone_curves.glsl)

if(TINTYPE_HAS_CUDA)
    tintype_add_cuda_sources(tintype_viewer gl_interop.cpp)
endif()
