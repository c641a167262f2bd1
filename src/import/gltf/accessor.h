#pragma once

#include <algorithm>
#include <initializer_list>
#include <vector>

#include "import/gltf/document.h"

namespace tintype::gltf {

/// An accessor's elements, whatever their stored type, one to a row.
struct Table {
    size_t width = 1;
    std::vector<float> values;

    size_t rows() const { return values.size() / width; }

    /// A component that the table lacks is 1, as the alpha of an RGB colour is.
    template <glm::length_t size>
    std::vector<glm::vec<size, float>> vectors() const {
        std::vector<glm::vec<size, float>> result(rows(), glm::vec<size, float>(1));
        const size_t shared = std::min<size_t>(size, width);
        for (size_t row = 0; row < result.size(); ++row) {
            for (size_t i = 0; i < shared; ++i) result[row][static_cast<glm::length_t>(i)] = values[row * width + i];
        }
        return result;
    }
};

/// The types that a use of an accessor allows: {"VEC3", "VEC4"}.
using AccessorTypes = std::initializer_list<std::string_view>;

/// The number of components in each element.
size_t accessor_width(const Json& accessor, AccessorTypes allowed);

/// Reads the accessor whose index is `reference`. The values may be infinite or NaN.
Table read_table(Document& document, const Json& reference, AccessorTypes allowed);

/// As read_table, but any such value is an error.
Table read_finite_table(Document& document, const Json& reference, AccessorTypes allowed);

std::vector<uint32_t> read_indices(Document& document, const Json& reference);

}  // namespace tintype::gltf
