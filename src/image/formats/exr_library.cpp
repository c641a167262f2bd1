#include "image/formats/exr_library.h"

#include <ImfHeader.h>
#include <ImfThreading.h>
#include <ImfVersion.h>
#include <tbb/info.h>

#include <algorithm>
#include <array>
#include <mutex>

#include "image/formats/formats.h"
#include "image/read_image.h"

namespace tintype {
namespace {

uint32_t read_word(Imf::IStream& stream) {
    std::array<uint8_t, 4> bytes{};
    stream.read(reinterpret_cast<char*>(bytes.data()), bytes.size());
    return bytes[0] | bytes[1] << 8 | bytes[2] << 16 | uint32_t{bytes[3]} << 24;
}

/// False if the name is empty, which ends a header.
bool skip_name(Imf::IStream& stream) {
    constexpr int longest = 255;
    for (int length = 0; length <= longest; ++length) {
        char letter = 0;
        stream.read(&letter, 1);
        if (letter == 0) return length > 0;
    }
    throw damaged_image("EXR", "a name in its header has no end");
}

}  // namespace

void set_up_exr_library() {
    static std::once_flag once;
    std::call_once(once, [] {
        Imf::setGlobalThreadCount(std::min(tbb::info::default_concurrency(), 16));
        // Opening a file allocates by these sizes, before we can look at its header.
        Imf::Header::setMaxImageSize(max_decoded_side, max_decoded_side);
        Imf::Header::setMaxTileSize(max_decoded_side, max_decoded_side);
    });
}

void check_exr_header(Imf::IStream& stream, uint64_t length) {
    constexpr int most_attributes = 100'000;
    read_word(stream);  // the signature
    const bool several_parts = Imf::isMultiPart(static_cast<int>(read_word(stream)));
    int attributes = 0;
    for (bool more = true; more;) {
        const int before = attributes;
        while (skip_name(stream)) {
            skip_name(stream);  // the type's
            const uint64_t size = read_word(stream), end = stream.tellg() + size;
            if (end > length) throw damaged_image("EXR", "its header is longer than the file");
            if (end > max_exr_header_bytes || ++attributes > most_attributes) {
                throw damaged_image("EXR", "its header is too large");
            }
            stream.seekg(end);
        }
        more = several_parts && attributes > before;
    }
    stream.seekg(0);
}

glm::ivec2 checked_size(const Imath::Box2i& window) {
    return checked_image_size(int64_t{window.max.x} - window.min.x + 1, int64_t{window.max.y} - window.min.y + 1);
}

}  // namespace tintype
