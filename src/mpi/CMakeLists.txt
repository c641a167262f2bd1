set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI 3 QUIET COMPONENTS CXX)
if(NOT MPI_CXX_FOUND)
    message(STATUS "Tintype: no MPI library was found, so tintype-mpi is not built")
    return()
endif()
# Its definitions and -pthread would rule out the shared precompiled header, and the C interface needs neither.
set_target_properties(MPI::MPI_CXX PROPERTIES INTERFACE_COMPILE_OPTIONS "" INTERFACE_COMPILE_DEFINITIONS "")

tintype_add_layer(mpi PUBLIC tintype_cli PRIVATE MPI::MPI_CXX)

add_executable(tintype-mpi main.cpp)
target_link_libraries(tintype-mpi PRIVATE tintype_options tintype_mpi)
target_link_options(tintype-mpi PRIVATE LINKER:--as-needed)  # a compute node need not have the viewer's libraries
set_target_properties(tintype-mpi PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
