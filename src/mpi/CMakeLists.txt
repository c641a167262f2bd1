# tintype-mpi, which is built when an MPI library is present.
