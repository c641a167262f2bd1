#pragma once

#include <gtest/gtest.h>

#include <glm/geometric.hpp>
#include <glm/vec3.hpp>

namespace tintype::test {

/// For EXPECT_TRUE. The tolerance is a distance.
inline testing::AssertionResult near(glm::dvec3 actual, glm::dvec3 expected, double tolerance = 1e-5) {
    if (glm::distance(actual, expected) <= tolerance) return testing::AssertionSuccess();
    return testing::AssertionFailure() << "it is " << actual.x << ", " << actual.y << ", " << actual.z;
}

}  // namespace tintype::test
