#pragma once

#include <cmath>
#include <numeric>
#include <span>

namespace tintype {

/// Fills `cumulative`, which has one entry more than `weights`, for kernel::sample_discrete, and returns the total.
/// Entries are multiples of 2^-24, as random numbers are, so their differences are the exact probabilities.
inline double accumulate_weights(std::span<const double> weights, std::span<float> cumulative) {
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    double sum = 0;
    cumulative[0] = 0;
    for (size_t i = 0; i < weights.size(); ++i) {
        sum += weights[i];
        cumulative[i + 1] = total > 0 ? static_cast<float>(std::round(sum / total * 0x1p24) * 0x1p-24) : 1;
    }
    return total;
}

}  // namespace tintype
