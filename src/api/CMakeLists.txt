# The one shared library. It holds the layers that it needs, so its users link to nothing else.
add_library(tintype_library SHARED tintype.cpp viewpoint.cpp)
add_library(tintype::tintype ALIAS tintype_library)
target_sources(tintype_library PUBLIC
    FILE_SET HEADERS BASE_DIRS ${PROJECT_SOURCE_DIR}/include FILES ${PROJECT_SOURCE_DIR}/include/tintype/tintype.h)
target_compile_features(tintype_library INTERFACE cxx_std_17)
target_compile_definitions(tintype_library PRIVATE TINTYPE_VERSION="${PROJECT_VERSION}")
target_link_libraries(tintype_library PRIVATE tintype_options tintype_session)
target_link_options(tintype_library PRIVATE LINKER:--exclude-libs,ALL LINKER:--as-needed)
set_target_properties(tintype_library PROPERTIES
    OUTPUT_NAME tintype EXPORT_NAME tintype VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
