#include "import/gltf/accessor.h"

#include <fmt/core.h>

#include <cmath>
#include <cstring>
#include <limits>

#include "import/gltf/limits.h"

namespace tintype::gltf {
namespace {

/// Reading these checks an accessor against its buffer view, and takes no memory.
constexpr std::span<const uint32_t> no_rows;

/// How the elements of an accessor, or of a part of a sparse one, are stored.
struct Layout {
    Json component_type;
    size_t width = 1;
    size_t count = 0;
    bool normalized = false;
    Rows rows;

    size_t rows_wanted() const { return rows ? rows->size() : count; }
};

template <class Value, class Stored>
Value convert(Stored stored, bool normalized) {
    if constexpr (std::is_integral_v<Stored> && std::is_floating_point_v<Value>) {
        if (normalized) return std::max<Value>(Value(stored) / Value(std::numeric_limits<Stored>::max()), -1);
    }
    return static_cast<Value>(stored);
}

/// `source` is any object that has a bufferView and a byteOffset.
template <class Value, class Stored>
std::vector<Value> read_stored(Document& document, const Json& source, const Layout& layout) {
    const std::string_view bytes = document.view_bytes(source["bufferView"]);
    const Json byte_stride = document["bufferViews"].follow(source["bufferView"])["byteStride"];
    const uint64_t size = layout.width * sizeof(Stored), offset = source["byteOffset"].integer(0);
    const uint64_t stride = byte_stride.integer(0) > 0 ? byte_stride.integer() : size;
    if (stride < size) byte_stride.fail(fmt::format("a stride of {} cannot hold elements of {} bytes", stride, size));

    const uint64_t room = offset + size <= bytes.size() ? (bytes.size() - offset - size) / stride + 1 : 0;
    if (layout.count > room) {
        source.fail(fmt::format("the count is {}, but the buffer view has room for {}", layout.count, room));
    }
    std::vector<Value> values(layout.rows_wanted() * layout.width);
    for (size_t row = 0; row < layout.rows_wanted(); ++row) {
        const char* element = bytes.data() + offset + (layout.rows ? (*layout.rows)[row] : row) * stride;
        for (size_t i = 0; i < layout.width; ++i) {
            Stored stored{};
            std::memcpy(&stored, element + i * sizeof stored, sizeof stored);
            values[row * layout.width + i] = convert<Value>(stored, layout.normalized);
        }
    }
    return values;
}

template <class Value>
std::vector<Value> read_dense(Document& document, const Json& source, const Layout& layout) {
    const uint64_t type = layout.component_type.integer();  // OpenGL's names for them
    if (type == 5121) return read_stored<Value, uint8_t>(document, source, layout);
    if (type == 5123) return read_stored<Value, uint16_t>(document, source, layout);
    if (type == 5125) return read_stored<Value, uint32_t>(document, source, layout);
    if constexpr (std::is_floating_point_v<Value>) {
        if (type == 5120) return read_stored<Value, int8_t>(document, source, layout);
        if (type == 5122) return read_stored<Value, int16_t>(document, source, layout);
        if (type == 5126) return read_stored<Value, float>(document, source, layout);
    }
    layout.component_type.fail(fmt::format("component type {} is not allowed here", type));
}

template <class Value>
void apply_sparse(Document& document, const Json& sparse, const Layout& layout, std::vector<Value>& values) {
    const size_t count = sparse["count"].integer();
    const Json indices = sparse["indices"];
    const auto places = read_dense<uint32_t>(document, indices, {indices["componentType"], 1, count});
    const auto replacements =
        read_dense<Value>(document, sparse["values"], {layout.component_type, layout.width, count, layout.normalized});
    for (size_t i = 0; i < places.size(); ++i) {
        size_t row = places[i];
        if (row >= layout.count) {
            indices.fail(fmt::format("index {} is out of range: the count is {}", row, layout.count));
        }
        if (layout.rows) {
            const auto found = std::ranges::lower_bound(*layout.rows, places[i]);
            if (found == layout.rows->end() || *found != places[i]) continue;
            row = found - layout.rows->begin();
        }
        std::copy_n(&replacements[i * layout.width], layout.width, &values[row * layout.width]);
    }
}

void check_unstored(const Json& accessor, uint64_t most) {
    const uint64_t count = accessor["count"].integer();
    if (count <= most || accessor["bufferView"]) return;
    accessor.fail(fmt::format("the count is {}, and the limit without a buffer view is {}", count, most));
}

template <class Value>
std::vector<Value> read_accessor(Document& document, const Json& accessor, size_t width, Rows rows = {}) {
    const Layout layout{accessor["componentType"], width, accessor["count"].integer(),
                        accessor["normalized"].boolean(false), rows};
    check_unstored(accessor, max_unstored_elements);
    std::vector<Value> values = accessor["bufferView"] ? read_dense<Value>(document, accessor, layout)
                                                       : std::vector<Value>(layout.rows_wanted() * width);
    if (const Json sparse = accessor["sparse"]; sparse && !values.empty())
        apply_sparse(document, sparse, layout, values);
    return values;
}

}  // namespace

size_t accessor_width(const Json& accessor, AccessorTypes allowed) {
    const std::string_view type = accessor["type"].text();
    if (std::ranges::find(allowed, type) == allowed.end()) {
        accessor["type"].fail(fmt::format("expected {}, found \"{}\"", *allowed.begin(), type));
    }
    if (type == "SCALAR") return 1;
    return type == "MAT4" ? 16 : type.back() - '0';  // nothing in glTF uses MAT2 or MAT3
}

size_t count_elements(Document& document, const Json& reference, AccessorTypes allowed) {
    read_table(document, reference, allowed, no_rows);
    return document["accessors"].follow(reference)["count"].integer();
}

size_t count_items(Document& document, const Json& reference, AccessorTypes allowed) {
    check_unstored(document["accessors"].follow(reference), max_unstored_items);
    return count_elements(document, reference, allowed);
}

Table read_table(Document& document, const Json& reference, AccessorTypes allowed, Rows rows) {
    const Json accessor = document["accessors"].follow(reference);
    const size_t width = accessor_width(accessor, allowed);
    return {width, read_accessor<float>(document, accessor, width, rows)};
}

Table read_finite_table(Document& document, const Json& reference, AccessorTypes allowed, Rows rows) {
    Table table = read_table(document, reference, allowed, rows);
    if (!std::ranges::all_of(table.values, [](float value) { return std::isfinite(value); })) {
        reference.fail("the accessor holds a number that is not finite");
    }
    return table;
}

size_t count_indices(Document& document, const Json& reference) {
    const Json accessor = document["accessors"].follow(reference);
    check_unstored(accessor, max_unstored_items);
    read_accessor<uint32_t>(document, accessor, accessor_width(accessor, {"SCALAR"}), no_rows);
    return accessor["count"].integer();
}

std::vector<uint32_t> read_indices(Document& document, const Json& reference) {
    const Json accessor = document["accessors"].follow(reference);
    return read_accessor<uint32_t>(document, accessor, accessor_width(accessor, {"SCALAR"}));
}

}  // namespace tintype::gltf
