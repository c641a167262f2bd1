#include "import/gltf/accessor.h"

#include <fmt/core.h>

#include <cmath>
#include <cstring>
#include <limits>

#include "import/gltf/limits.h"

namespace tintype::gltf {
namespace {

/// How the elements of an accessor, or of a part of a sparse one, are stored.
struct Layout {
    Json component_type;
    size_t width = 1;
    size_t count = 0;
    bool normalized = false;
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
    std::vector<Value> values(layout.count * layout.width);
    for (size_t row = 0; row < layout.count; ++row) {
        for (size_t i = 0; i < layout.width; ++i) {
            Stored stored{};
            std::memcpy(&stored, bytes.data() + offset + row * stride + i * sizeof stored, sizeof stored);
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
void apply_sparse(Document& document, const Json& sparse, Layout layout, std::vector<Value>& values) {
    const size_t rows = layout.count;
    layout.count = sparse["count"].integer();
    const Json indices = sparse["indices"];
    const auto places = read_dense<uint32_t>(document, indices, {indices["componentType"], 1, layout.count});
    const auto replacements = read_dense<Value>(document, sparse["values"], layout);
    for (size_t i = 0; i < places.size(); ++i) {
        if (places[i] >= rows) indices.fail(fmt::format("index {} is out of range: the count is {}", places[i], rows));
        std::copy_n(&replacements[i * layout.width], layout.width, &values[places[i] * layout.width]);
    }
}

template <class Value>
std::vector<Value> read_accessor(Document& document, const Json& accessor, size_t width) {
    const Layout layout{accessor["componentType"], width, accessor["count"].integer(),
                        accessor["normalized"].boolean(false)};
    std::vector<Value> values;
    if (accessor["bufferView"]) {
        values = read_dense<Value>(document, accessor, layout);
    } else if (layout.count <= max_unstored_elements) {
        values.resize(layout.count * width);
    } else {
        accessor.fail(fmt::format("the count is {}, and the limit without a buffer view is {}", layout.count,
                                  max_unstored_elements));
    }
    if (const Json sparse = accessor["sparse"]) apply_sparse(document, sparse, layout, values);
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

Table read_table(Document& document, const Json& reference, AccessorTypes allowed) {
    const Json accessor = document["accessors"].follow(reference);
    const size_t width = accessor_width(accessor, allowed);
    return {width, read_accessor<float>(document, accessor, width)};
}

Table read_finite_table(Document& document, const Json& reference, AccessorTypes allowed) {
    Table table = read_table(document, reference, allowed);
    if (!std::ranges::all_of(table.values, [](float value) { return std::isfinite(value); })) {
        reference.fail("the accessor holds a number that is not finite");
    }
    return table;
}

std::vector<uint32_t> read_indices(Document& document, const Json& reference) {
    const Json accessor = document["accessors"].follow(reference);
    return read_accessor<uint32_t>(document, accessor, accessor_width(accessor, {"SCALAR"}));
}

}  // namespace tintype::gltf
