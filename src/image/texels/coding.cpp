#include "image/texels/coding.h"

#include <cstring>
#include <glm/gtc/packing.hpp>

namespace tintype {
namespace {

template <class Channel>
Channel read_sample(const char* from, SampleType type) {
    if (type == SampleType::half) {
        uint16_t half = 0;
        std::memcpy(&half, from, sizeof half);
        return static_cast<Channel>(glm::unpackHalf1x16(half));
    }
    Channel sample{};
    std::memcpy(&sample, from, sizeof sample);
    return sample;
}

template <class Channel>
void unpack_run(const TexelCoding& coding, std::string_view bytes, glm::vec<4, Channel>* texels) {
    const size_t stride = coding.samples.size() * coding.sample_bytes();
    for (size_t place = 0; place < coding.samples.size(); ++place) {
        const char letter = coding.samples[place];
        if (letter == 'x') continue;
        const int first = letter == 'l' ? 0 : static_cast<int>(std::string_view("rgba").find(letter));
        const int last = letter == 'l' ? 2 : first;
        for (size_t i = 0; i < bytes.size() / stride; ++i) {
            const auto sample = read_sample<Channel>(&bytes[i * stride + place * coding.sample_bytes()], coding.type);
            for (int channel = first; channel <= last; ++channel) texels[i][channel] = sample;
        }
    }
}

}  // namespace

size_t TexelCoding::sample_bytes() const { return type == SampleType::byte ? 1 : type == SampleType::real ? 4 : 2; }

uint64_t TexelCoding::stored_bytes(glm::ivec2 size) const {
    if (decode_block == nullptr) return uint64_t{samples.size()} * sample_bytes() * size.x * size.y;
    return uint64_t{block_bytes} * blocks_across(size).x * blocks_across(size).y;
}

size_t TexelCoding::decoded_pixel_bytes() const { return pixel_bytes(blank({1, 1})); }

Image TexelCoding::blank(glm::ivec2 size) const {
    if (type == SampleType::byte) return ByteImage(size, {0, 0, 0, 255});
    if (type == SampleType::word) return WordImage(size, {0, 0, 0, 65535});
    return FloatImage(size, {0, 0, 0, 1});
}

void TexelCoding::unpack(std::string_view bytes, Image& image, glm::ivec2 start) const {
    std::visit([&](auto& raster) { unpack_run(*this, bytes, &raster.at(start.x, start.y)); }, image);
}

Image TexelCoding::decode(std::string_view bytes, glm::ivec2 size) const {
    if (decode_block != nullptr) {
        return assemble_blocks(size,
                               [&](size_t i) { return decode_block(bytes.substr(i * block_bytes, block_bytes)); });
    }
    Image image = blank(size);
    const uint64_t row = stored_bytes({size.x, 1});
    for_each_index(size.y, [&](size_t y) { unpack(bytes.substr(y * row, row), image, {0, y}); });
    return image;
}

}  // namespace tintype
