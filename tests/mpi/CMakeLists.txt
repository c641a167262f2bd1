tintype_add_tests(mpi tintype_compare tintype_session nlohmann_json::nlohmann_json)
target_sources(mpi_tests PRIVATE ${PROJECT_SOURCE_DIR}/src/mpi/load_balancer.cpp)  # which needs no MPI
add_dependencies(mpi_tests tintype mock_driver)
if(TARGET tintype-mpi)
    add_dependencies(mpi_tests tintype-mpi)
endif()
