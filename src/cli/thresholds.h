#pragma once

#include <string>
#include <string_view>

// The limits that --fail-above and --fail-below put on compare's figures.

namespace tintype::cli {

enum class Fails { above, below };

struct Threshold {
    std::string metric;  // its key in the JSON
    Fails fails = Fails::above;
    double limit = 0;

    /// The limit itself passes, and NaN never does.
    bool passes(double value) const { return fails == Fails::above ? value <= limit : value >= limit; }
};

/// "above" or "below".
std::string_view word_for(Fails fails);

/// One line about a `value` that does not pass.
std::string describe_failure(const Threshold& threshold, double value);

}  // namespace tintype::cli
