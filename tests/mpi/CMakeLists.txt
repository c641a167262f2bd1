tintype_add_tests(mpi tintype_checkpoint nlohmann_json::nlohmann_json)
target_sources(mpi_tests PRIVATE ${PROJECT_SOURCE_DIR}/src/mpi/dealer.cpp)  # which needs no MPI
add_dependencies(mpi_tests tintype)
if(TARGET tintype-mpi)
    add_dependencies(mpi_tests tintype-mpi)
endif()
