#include "mpi/load_balancer.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "scene/settings.h"

namespace tintype::mpi {

std::vector<double> LoadBalancer::expected_speeds() const {
    double slowest = std::numeric_limits<double>::infinity();
    for (const double speed : speeds_) {
        if (speed > 0) slowest = std::min(slowest, speed);
    }
    std::vector<double> speeds = speeds_;
    std::ranges::replace(speeds, 0.0, std::isinf(slowest) ? 1 / round_seconds : slowest);
    return speeds;
}

uint32_t LoadBalancer::round_size() const {
    const std::vector<double> speeds = expected_speeds();
    const double seconds = std::max(round_seconds, 1 / std::ranges::min(speeds));
    double samples = 0;
    for (const double speed : speeds) samples += std::round(speed * seconds);
    return static_cast<uint32_t>(std::min<double>(samples, max_samples_per_pixel));
}

// Each takes its proportion, rounded down; each sample left goes to whichever rank would then be done soonest.
std::vector<uint32_t> LoadBalancer::deal(uint32_t samples) const {
    const std::vector<double> speeds = expected_speeds();
    const double total_speed = std::accumulate(speeds.begin(), speeds.end(), 0.0);
    std::vector<uint32_t> counts(speeds.size());
    uint32_t left = samples;
    for (size_t rank = 0; rank < counts.size(); ++rank) {
        counts[rank] = std::min(left, static_cast<uint32_t>(samples * (speeds[rank] / total_speed)));
        left -= counts[rank];
    }
    const auto end_with_one_more = [&](size_t rank) { return (counts[rank] + 1.0) / speeds[rank]; };
    for (; left > 0; --left) {
        size_t soonest = 0;
        for (size_t rank = 1; rank < counts.size(); ++rank) {
            if (end_with_one_more(rank) < end_with_one_more(soonest)) soonest = rank;
        }
        ++counts[soonest];
    }
    return counts;
}

void LoadBalancer::learn(int rank, uint32_t samples, double seconds) {
    if (samples == 0 || !(seconds > 0)) return;
    double& speed = speeds_[rank];
    speed = speed > 0 ? (speed + samples / seconds) / 2 : samples / seconds;
}

}  // namespace tintype::mpi
