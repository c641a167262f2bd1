#pragma once

#include <glm/vec3.hpp>

#include "core/warnings.h"
#include "import/gltf/json.h"
#include "import/gltf/limits.h"

namespace tintype::gltf {

struct Range {
    double lowest = 0, highest = 1;
};

inline constexpr Range fraction{0, 1};
inline constexpr Range non_negative{0, max_magnitude};
inline constexpr Range any_sign{-max_magnitude, max_magnitude};

/// Reads numbers that have a range. One that lies outside is brought inside, with a warning.
class ValueReader {
public:
    explicit ValueReader(Warnings& warnings) : warnings_(warnings) {}

    float number(const Json& field, double fallback, Range range = fraction) const;

    /// The first three numbers of an array of three or four. Unless `has_alpha`, a fourth gets a warning.
    glm::vec3 color(const Json& field, double fallback, Range range = fraction, bool has_alpha = false) const;

private:
    Warnings& warnings_;
};

}  // namespace tintype::gltf
