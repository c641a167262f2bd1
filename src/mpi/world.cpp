#include "mpi/world.h"

// The C interface alone, in each implementation's words.
#define OMPI_SKIP_MPICXX
#define MPICH_SKIP_MPICXX
#include <mpi.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdlib>
#include <thread>

namespace tintype::mpi {
namespace {

constexpr size_t longest_message = size_t{1} << 30;  // MPI counts bytes in an int
constexpr int tag = 0;

/// MPI's own waiting spins, and would take a core from a rank that renders on the CPU.
void sleep_until_done(MPI_Request& request) {
    for (int done = 0; MPI_Test(&request, &done, MPI_STATUS_IGNORE) == MPI_SUCCESS && done == 0;) {
        std::this_thread::sleep_for(std::chrono::microseconds(250));
    }
}

}  // namespace

World::World(int& argument_count, char**& arguments) {
    int provided = 0;
    MPI_Init_thread(&argument_count, &arguments, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &size_);

    MPI_Comm neighbours = MPI_COMM_NULL;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, rank_, MPI_INFO_NULL, &neighbours);
    MPI_Comm_rank(neighbours, &local_rank_);
    MPI_Comm_free(&neighbours);

    std::array<char, MPI_MAX_PROCESSOR_NAME> name{};
    int length = 0;
    MPI_Get_processor_name(name.data(), &length);
    host_.assign(name.data(), length);
}

World::~World() { MPI_Finalize(); }

std::vector<std::string> World::gather_text(const std::string& mine) const {
    std::vector<std::string> all(gather(char{}).size(), mine);  // which waits asleep until all have come
    if (!leads()) send(mine, 0);
    for (size_t from = 1; from < all.size(); ++from) receive(all[from], static_cast<int>(from));
    return all;
}

void World::abort(int exit_code) {
    MPI_Abort(MPI_COMM_WORLD, exit_code);
    std::_Exit(exit_code);
}

void World::scatter_bytes(const void* all, void* mine, int bytes) {
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Iscatter(all, bytes, MPI_BYTE, mine, bytes, MPI_BYTE, 0, MPI_COMM_WORLD, &request);
    sleep_until_done(request);
}

void World::gather_bytes(const void* mine, void* all, int bytes) {
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Igather(mine, bytes, MPI_BYTE, all, bytes, MPI_BYTE, 0, MPI_COMM_WORLD, &request);
    sleep_until_done(request);
}

void World::send_bytes(std::span<const std::byte> bytes, int to) {
    for (size_t at = 0; at < bytes.size(); at += longest_message) {
        const auto count = static_cast<int>(std::min(longest_message, bytes.size() - at));
        MPI_Send(&bytes[at], count, MPI_BYTE, to, tag, MPI_COMM_WORLD);
    }
}

void World::receive_bytes(std::span<std::byte> bytes, int from) {
    for (size_t at = 0; at < bytes.size(); at += longest_message) {
        const auto count = static_cast<int>(std::min(longest_message, bytes.size() - at));
        MPI_Recv(&bytes[at], count, MPI_BYTE, from, tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
}

}  // namespace tintype::mpi
