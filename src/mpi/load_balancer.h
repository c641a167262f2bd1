#pragma once

#include <cstdint>
#include <vector>

namespace tintype::mpi {

/// Shares out each round's samples by the speeds that the ranks showed in earlier ones, so that they finish together.
class LoadBalancer {
public:
    /// A round lasts this long, unless one pass over the image takes some rank longer.
    static constexpr double round_seconds = 0.5;

    explicit LoadBalancer(int ranks) : speeds_(ranks, 0) {}

    /// How many samples would fill a round.
    uint32_t round_size() const;

    /// A count for each rank. They add up to `samples`.
    std::vector<uint32_t> deal(uint32_t samples) const;

    void learn(int rank, uint32_t samples, double seconds);

private:
    /// A rank that has not been timed is taken to be as slow as the slowest that has.
    std::vector<double> expected_speeds() const;

    std::vector<double> speeds_;  // passes a second; 0 until it is known
};

}  // namespace tintype::mpi
