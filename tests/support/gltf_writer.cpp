#include "support/gltf_writer.h"

#include <fmt/core.h>

#include <algorithm>

namespace tintype::test {
namespace {

std::string little_endian(uint32_t word) { return bytes_of(std::vector{word}); }

std::string big_endian(uint32_t word) {
    const std::string bytes = little_endian(word);
    return {bytes.rbegin(), bytes.rend()};
}

std::string png_chunk(const std::string& type, const std::string& data) {
    uint32_t crc = ~0U;
    for (const char byte : type + data) {
        crc ^= static_cast<uint8_t>(byte);
        for (int bit = 0; bit < 8; ++bit) crc = crc >> 1 ^ (crc & 1) * 0xedb88320U;
    }
    return big_endian(data.size()) + type + data + big_endian(~crc);
}

/// A zlib stream of one uncompressed block, which holds up to 65,535 bytes.
std::string stored_zlib(const std::string& data) {
    uint32_t a = 1, b = 0;
    for (const char byte : data) {
        a = (a + static_cast<uint8_t>(byte)) % 65521;
        b = (b + a) % 65521;
    }
    return "\x78\x01\x01" + little_endian(data.size() | ~data.size() << 16) + data + big_endian(b << 16 | a);
}

std::string glb_chunk(std::string_view type, std::string data, char padding) {
    data.resize((data.size() + 3) / 4 * 4, padding);
    return little_endian(data.size()).append(type).append(data);
}

std::string and_also(const std::string& members) { return members.empty() ? "" : "," + members; }

}  // namespace

std::string png_of(uint32_t width, const std::vector<std::array<uint8_t, 4>>& texels) {
    const uint32_t height = texels.size() / width;
    const std::string bytes = bytes_of(texels);
    std::string rows;
    for (size_t y = 0; y < height; ++y) rows += '\0' + bytes.substr(y * width * 4, width * 4);
    return "\x89PNG\r\n\x1a\n" +
           png_chunk("IHDR", big_endian(width) + big_endian(height) + std::string{8, 6, 0, 0, 0}) +
           png_chunk("sRGB", {'\0'}) + png_chunk("IDAT", stored_zlib(rows)) + png_chunk("IEND", "");
}

void GltfWriter::add(const std::string& array, const std::string& members) {
    arrays_[array].push_back("{" + members + "}");
}

size_t GltfWriter::add_view(std::string_view bytes, const std::string& members) {
    buffer_.resize((buffer_.size() + 3) / 4 * 4);
    add("bufferViews",
        fmt::format("'buffer':0,'byteOffset':{},'byteLength':{}{}", buffer_.size(), bytes.size(), and_also(members)));
    buffer_ += bytes;
    return arrays_["bufferViews"].size() - 1;
}

void GltfWriter::add_accessor(const std::string& type, int component_type, size_t numbers, std::string_view bytes,
                              const std::string& members) {
    const size_t width = type == "SCALAR" ? 1 : type == "MAT4" ? 16 : type.back() - '0';
    add("accessors", fmt::format("'bufferView':{},'type':'{}','componentType':{},'count':{}{}", add_view(bytes), type,
                                 component_type, numbers / width, and_also(members)));
}

void GltfWriter::add_texture(std::string_view image_bytes, const std::string& members) {
    add("images", fmt::format("'bufferView':{}", add_view(image_bytes)));
    add("textures", fmt::format("'source':{}{}", arrays_["images"].size() - 1, and_also(members)));
}

std::string GltfWriter::json(const std::string& uri) const {
    std::string text =
        fmt::format("{{'buffers':[{{'byteLength':{}{}}}]", buffer_.size(), uri.empty() ? "" : ",'uri':'" + uri + "'");
    for (const auto& [key, value] : members_) text += fmt::format(",\n'{}':{}", key, value);
    for (const auto& [key, items] : arrays_) {
        text += fmt::format(",\n'{}':[", key);
        for (const std::string& item : items) text += item + ',';
        text.back() = ']';
    }
    std::ranges::replace(text, '\'', '"');
    return text + "}";
}

std::string GltfWriter::glb() const {
    const std::string chunks = glb_chunk("JSON", json(""), ' ') + glb_chunk({"BIN\0", 4}, buffer_, '\0');
    return "glTF" + little_endian(2) + little_endian(12 + chunks.size()) + chunks;
}

}  // namespace tintype::test
