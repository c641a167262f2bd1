#pragma once

#include <limits>

#include "kernel/geometry/intersect.h"

namespace tintype {

struct Box {
    glm::vec3 lower{std::numeric_limits<float>::infinity()};
    glm::vec3 upper{-std::numeric_limits<float>::infinity()};

    Box merged(const Box& other) const { return {glm::min(lower, other.lower), glm::max(upper, other.upper)}; }
    Box clipped(const Box& other) const { return {glm::max(lower, other.lower), glm::min(upper, other.upper)}; }
    glm::vec3 center() const { return (lower + upper) / 2.0f; }
    float half_area() const {
        const glm::vec3 size = upper - lower;
        return size.x * size.y + size.y * size.z + size.z * size.x;
    }
};

inline Box box_of(const kernel::Sphere& sphere) {
    const glm::vec3 reach = sphere.radius + 4 * kernel::unit_roundoff * (glm::abs(sphere.center) + sphere.radius);
    return {sphere.center - reach, sphere.center + reach};
}

inline Box box_of(const kernel::Triangle& triangle) {
    const auto& [a, b, c] = triangle;
    return {glm::min(a, glm::min(b, c)), glm::max(a, glm::max(b, c))};
}

}  // namespace tintype
