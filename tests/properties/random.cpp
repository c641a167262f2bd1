#include "random.h"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cmath>
#include <glm/gtc/matrix_transform.hpp>
#include <numbers>

#include "core/platform/process.h"

namespace tintype::test {

double Random::magnitude(double low, double high) { return std::pow(10.0, between(low, high)); }

glm::dvec3 Random::direction() { return glm::normalize(point()); }

glm::dmat4 Random::rotation() {
    const glm::dvec3 axis = direction();
    return glm::rotate(glm::dmat4(1), between(0, 2 * std::numbers::pi), axis);
}

void for_each_seed(int count, const std::function<void(Random&)>& property) {
    const uint64_t first = std::stoull(environment_variable("TINTYPE_TEST_SEED").value_or("1"));
    fmt::print("Seeds {} to {}\n", first, first + count - 1);
    for (uint64_t seed = first; seed < first + count && !testing::Test::HasFailure(); ++seed) {
        SCOPED_TRACE(fmt::format("TINTYPE_TEST_SEED={}", seed));
        Random random(seed);
        property(random);
    }
}

}  // namespace tintype::test
