add_library(tintype_backend STATIC)
target_link_libraries(tintype_backend PUBLIC tintype_trace PRIVATE tintype_options)
if(TINTYPE_HAS_CUDA)
    tintype_add_cuda_sources(tintype_backend cuda_device.cpp query_cuda.cpp array_stages.cu queue_stages.cu sort.cu)
    tintype_list_cuda_architectures(architectures)
    set_source_files_properties(query_cuda.cpp PROPERTIES COMPILE_DEFINITIONS "TINTYPE_CUDA_ARCHITECTURES=\"${architectures}\"")
else()
    target_sources(tintype_backend PRIVATE absent.cpp)
endif()

if(TINTYPE_OPTIX_HEADERS)
    set(optix_sources builder.cpp context.cpp kernels.cu optix_tracer.cpp pipeline.cpp survey.cpp)
    list(TRANSFORM optix_sources PREPEND optix/)
    tintype_add_cuda_sources(tintype_backend ${optix_sources})
    target_link_libraries(tintype_backend PRIVATE ${CMAKE_DL_LIBS})  # OptiX itself is part of the driver

    # One PTX serves every card from Turing on.
    add_library(tintype_optix_programs OBJECT optix/programs.cu)
    target_link_libraries(tintype_optix_programs PRIVATE tintype_kernel tintype_options)
    set_target_properties(tintype_optix_programs PROPERTIES CUDA_PTX_COMPILATION ON CUDA_ARCHITECTURES 75-virtual)
    tintype_embed_built(tintype_backend optix_programs tintype_optix_programs)

    if(NOT TINTYPE_OPTIX_HEADERS STREQUAL /usr/include)  # see tintype_cuda_include_options
        set_property(SOURCE ${optix_sources} optix/programs.cu APPEND PROPERTY COMPILE_OPTIONS -isystem ${TINTYPE_OPTIX_HEADERS})
    endif()
else()
    target_sources(tintype_backend PRIVATE optix/absent.cpp)
endif()
