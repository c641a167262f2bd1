#pragma once

#include <cstdint>
#include <functional>
#include <glm/mat4x4.hpp>
#include <random>

namespace tintype::test {

/// The same numbers from every standard library, which <random>'s distributions do not promise.
class Random {
public:
    explicit Random(uint64_t seed) : generator_(seed) {}

    uint64_t bits() { return generator_(); }
    uint32_t below(uint32_t count) { return static_cast<uint32_t>(bits() % count); }
    bool flip() { return below(2) == 0; }
    double between(double low, double high) { return low + (high - low) * static_cast<double>(bits() >> 11) * 0x1p-53; }

    /// From 10^low to 10^high, with each decade as likely.
    double magnitude(double low, double high);

    /// In [-1, 1]^3.
    glm::dvec3 point() { return {between(-1, 1), between(-1, 1), between(-1, 1)}; }
    glm::dvec3 direction();
    glm::dmat4 rotation();

private:
    std::mt19937_64 generator_;
};

/// Tries a property with the seeds from 1 to `count`, and names the seed of any failure. $TINTYPE_TEST_SEED moves the
/// first seed, to repeat a failure or to search further.
void for_each_seed(int count, const std::function<void(Random&)>& property);

}  // namespace tintype::test
