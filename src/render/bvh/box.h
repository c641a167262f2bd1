#pragma once

#include <limits>

#include "kernel/geometry/primitive.h"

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

inline Box box_of(const kernel::Primitive& primitive) {
    if ((primitive.flags & kernel::Primitive::instance) != 0) return {primitive.a, primitive.b};
    if ((primitive.flags & kernel::Primitive::sphere) != 0) {
        const glm::vec3 reach = primitive.b.x + 4 * kernel::unit_roundoff * (glm::abs(primitive.a) + primitive.b.x);
        return {primitive.a - reach, primitive.a + reach};
    }
    return {glm::min(primitive.a, glm::min(primitive.b, primitive.c)),
            glm::max(primitive.a, glm::max(primitive.b, primitive.c))};
}

}  // namespace tintype
