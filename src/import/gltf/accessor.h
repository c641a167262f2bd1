#pragma once

#include <algorithm>
#include <initializer_list>
#include <optional>
#include <span>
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

/// The number of elements in the accessor whose index is `reference`. Fails unless its buffer view holds them all.
size_t count_elements(Document& document, const Json& reference, AccessorTypes allowed);

/// The same where something will be made for each element, so that few are allowed without a buffer view.
size_t count_items(Document& document, const Json& reference, AccessorTypes allowed);

/// Which elements to read, in increasing order and each below the count. Unset for all of them.
using Rows = std::optional<std::span<const uint32_t>>;

/// The values may be infinite or NaN.
Table read_table(Document& document, const Json& reference, AccessorTypes allowed, Rows rows = {});

/// As read_table, but any such value is an error.
Table read_finite_table(Document& document, const Json& reference, AccessorTypes allowed, Rows rows = {});

/// As count_items.
size_t count_indices(Document& document, const Json& reference);

std::vector<uint32_t> read_indices(Document& document, const Json& reference);

}  // namespace tintype::gltf
