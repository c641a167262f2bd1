#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <type_traits>
#include <vector>

#include "support/files.h"

namespace tintype::test {

template <class Value>
std::string bytes_of(const std::vector<Value>& values) {
    return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Value)};
}

/// An 8-bit RGBA PNG with an sRGB chunk. Rows run from the top.
std::string png_of(uint32_t width, const std::vector<std::array<uint8_t, 4>>& texels);

/// Assembles a glTF file from pieces of JSON, in which ' stands for ". Items are numbered in the order they are added.
class GltfWriter {
public:
    /// Appends an object, given without its braces, to a top-level array.
    void add(const std::string& array, const std::string& members);

    /// Sets a top-level member.
    void set(const std::string& key, const std::string& value) { members_[key] = value; }

    /// Appends bytes to the buffer and a view of them, whose index it returns.
    size_t add_view(std::string_view bytes, const std::string& members = "");

    /// Appends a view and an accessor to it.
    template <class Value = float>
    void add_accessor(const std::string& type, const std::vector<Value>& values, const std::string& members = "") {
        const int integer_type = (sizeof(Value) == 4 ? 5124 : 5118 + 2 * sizeof(Value)) + std::is_unsigned_v<Value>;
        add_accessor(type, std::is_integral_v<Value> ? integer_type : 5126, values.size(), bytes_of(values), members);
    }

    /// Appends an image and a texture of it.
    void add_texture(std::string_view image_bytes, const std::string& members = "");

    const std::string& buffer() const { return buffer_; }

    /// The text of a .gltf file whose buffer is at `uri`.
    std::string json(const std::string& uri) const;
    std::string glb() const;

private:
    void add_accessor(const std::string& type, int component_type, size_t numbers, std::string_view bytes,
                      const std::string& members);

    std::map<std::string, std::vector<std::string>> arrays_;
    std::map<std::string, std::string> members_{{"asset", "{'version':'2.0'}"}};
    std::string buffer_;
};

}  // namespace tintype::test
