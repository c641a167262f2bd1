add_library(tintype_kernel INTERFACE)
target_include_directories(tintype_kernel INTERFACE ${PROJECT_SOURCE_DIR}/cuda)
target_link_libraries(tintype_kernel INTERFACE glm::glm)
