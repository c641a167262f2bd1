add_library(mock_driver MODULE mock_driver/libcuda.cpp)
set_target_properties(mock_driver PROPERTIES
    OUTPUT_NAME cuda SUFFIX .so.1 POSITION_INDEPENDENT_CODE ON LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/mock-driver)

tintype_add_tests(cuda tintype_render)
add_dependencies(cuda_tests tintype example_render mock_driver)
set_source_files_properties(toolkit_test.cpp PROPERTIES COMPILE_DEFINITIONS "TINTYPE_CMAKE=\"${CMAKE_COMMAND}\"")
