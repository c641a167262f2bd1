#include <stb_image.h>
#include <stb_image_write.h>

#include <algorithm>
#include <climits>
#include <memory>

#include "image/formats/formats.h"

// Reads TGA, BMP and the first frame of a GIF, and writes Radiance HDR.

namespace tintype {
namespace {

/// Feeds stb, and notes whether it wanted more than the file has. Left to itself, stb takes zeros from beyond the end
/// and reports success.
class Source {
public:
    Source(std::string_view bytes, char padding) : rest_(bytes), padding_(padding) {}

    bool ran_out() const { return ran_out_; }

    /// Each takes a Source as its first argument.
    static stbi_io_callbacks callbacks() {
        return {.read = [](void* self, char* to, int count) { return static_cast<Source*>(self)->read(to, count); },
                .skip = [](void* self, int count) { static_cast<Source*>(self)->take(count); },
                .eof = [](void* self) -> int { return static_cast<Source*>(self)->rest_.empty(); }};
    }

private:
    std::string_view take(int count) {
        const std::string_view taken = rest_.substr(0, count);
        rest_.remove_prefix(taken.size());
        return taken;
    }

    int read(char* destination, int count) {
        const bool first = look_ahead_ == nullptr;
        if (first) look_ahead_ = destination;
        const int found = static_cast<int>(take(count).copy(destination, count));
        // The first block is padded, because stb probes it for each format and cannot rewind past a refill.
        if (found < count && !first) {
            if (found > 0 && destination == look_ahead_) return found;
            ran_out_ = true;
        }
        std::fill(destination + found, destination + count, padding_);
        return count;
    }

    std::string_view rest_;
    char padding_;
    const char* look_ahead_ = nullptr;  // stb's own buffer, which it fills with more than it may need
    bool ran_out_ = false;
};

Error stb_failure(std::string_view format) {
    const char* reason = stbi_failure_reason();
    return damaged_image(format, reason != nullptr ? reason : "in its header");
}

glm::ivec2 read_size(std::string_view bytes, std::string_view format, uint64_t most_pixels_per_byte) {
    int width = 0, height = 0;
    const int length = static_cast<int>(std::min<size_t>(bytes.size(), INT_MAX));
    if (stbi_info_from_memory(reinterpret_cast<const stbi_uc*>(bytes.data()), length, &width, &height, nullptr) == 0) {
        throw damaged_image(format, "or of a rare kind: its header cannot be read");
    }
    // A BMP stored from the top down has a negative height.
    return checked_image_size(width, std::abs(int64_t{height}), bytes.size() * most_pixels_per_byte);
}

ByteImage decode_padded(std::string_view bytes, char padding, std::string_view format) {
    Source source(bytes, padding);
    const stbi_io_callbacks callbacks = Source::callbacks();
    int width = 0, height = 0, channels = 0;
    const std::unique_ptr<void, void (*)(void*)> pixels(
        stbi_load_from_callbacks(&callbacks, &source, &width, &height, &channels, 4), stbi_image_free);
    if (source.ran_out()) throw damaged_image(format, "it ends early");
    if (!pixels) throw stb_failure(format);

    ByteImage image({width, height});
    std::copy_n(static_cast<const glm::u8vec4*>(pixels.get()), image.pixels.size(), image.pixels.begin());
    return image;
}

/// A file that ends within stb's first block is whole only if the padding makes no difference.
ByteImage decode(std::string_view bytes, std::string_view format) {
    constexpr size_t first_block_bytes = 128;
    ByteImage image = decode_padded(bytes, '\xff', format);
    if (bytes.size() < first_block_bytes && decode_padded(bytes, '\x81', format).pixels != image.pixels) {
        throw damaged_image(format, "it ends early");
    }
    return image;
}

}  // namespace

// At best, TGA packs 128 pixels into 2 bytes, BMP 8 into 1, and GIF 4096 into 12 bits.
ImageLayout measure_tga(std::string_view bytes) { return {read_size(bytes, "TGA", 64), sizeof(glm::u8vec4)}; }
ImageLayout measure_bmp(std::string_view bytes) { return {read_size(bytes, "BMP", 8), sizeof(glm::u8vec4)}; }
ImageLayout measure_gif(std::string_view bytes) { return {read_size(bytes, "GIF", 2731), sizeof(glm::u8vec4)}; }

Image decode_gif(std::string_view bytes) { return decode(bytes, "GIF"); }
Image decode_tga(std::string_view bytes) { return decode(bytes, "TGA"); }
Image decode_bmp(std::string_view bytes) { return decode(bytes, "BMP"); }

std::string encode_hdr(const FloatImage& linear) {
    constexpr float brightest = 1e38f;  // the format has no sign, no infinity and no NaN
    std::vector<float> colours;
    colours.reserve(linear.pixels.size() * 3);
    for (const glm::vec4& pixel : linear.pixels) {
        for (int i = 0; i < 3; ++i) colours.push_back(pixel[i] > 0 ? std::min(pixel[i], brightest) : 0);
    }

    std::string bytes;
    const auto append = [](void* to, void* data, int count) {
        static_cast<std::string*>(to)->append(static_cast<const char*>(data), count);
    };
    if (stbi_write_hdr_to_func(append, &bytes, linear.size.x, linear.size.y, 3, colours.data()) == 0) {
        throw Error({"", "cannot encode an HDR image", ""});
    }
    return bytes;
}

}  // namespace tintype
