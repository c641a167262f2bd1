#include "image/formats/exr_library.h"

#include <ImfAttribute.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfThreading.h>
#include <ImfTileDescription.h>
#include <ImfVersion.h>
#include <fmt/core.h>
#include <tbb/info.h>

#include <algorithm>
#include <array>
#include <glm/common.hpp>
#include <memory>
#include <mutex>
#include <string>

#include "image/read_image.h"

namespace tintype {
namespace {

uint32_t read_word(Imf::IStream& stream) {
    std::array<uint8_t, 4> bytes{};
    stream.read(reinterpret_cast<char*>(bytes.data()), bytes.size());
    return bytes[0] | bytes[1] << 8 | bytes[2] << 16 | uint32_t{bytes[3]} << 24;
}

/// An empty name ends a header.
std::string read_name(Imf::IStream& stream) {
    constexpr size_t longest = 255;
    for (std::string name; name.size() <= longest;) {
        char letter = 0;
        stream.read(&letter, 1);
        if (letter == 0) return name;
        name += letter;
    }
    throw damaged_image("EXR", "a name in its header has no end");
}

/// The library goes on from where a value of a type that it knows ends, whatever size the attribute claims.
void skip_value(Imf::IStream& stream, const std::string& type, uint64_t size, int version) {
    const uint64_t end = stream.tellg() + size;
    if (!Imf::Attribute::knownType(type.c_str())) return stream.seekg(end);
    const std::unique_ptr<Imf::Attribute> attribute(Imf::Attribute::newAttribute(type.c_str()));
    attribute->readValueFrom(stream, static_cast<int>(size), version);
    if (stream.tellg() != end) throw damaged_image("EXR", "an attribute has the wrong size");
}

/// Returns how many headers there are. The stream starts after the version.
int check_attribute_sizes(Imf::IStream& stream, uint64_t length, int version) {
    constexpr int most_attributes = 100'000, most_parts = 1000;
    int attributes = 0, headers = 0;
    for (bool more = true; more;) {
        const int before = attributes;
        while (!read_name(stream).empty()) {
            const std::string type = read_name(stream);
            const uint64_t size = read_word(stream), end = stream.tellg() + size;
            if (end > length) throw damaged_image("EXR", "its header is longer than the file");
            if (end > max_exr_header_bytes || ++attributes > most_attributes) {
                throw damaged_image("EXR", "its header is too large");
            }
            skip_value(stream, type, size, version);
        }
        headers += attributes > before ? 1 : 0;
        more = Imf::isMultiPart(version) && attributes > before;
    }
    if (headers > most_parts) throw damaged_image("EXR", "it has too many parts");
    return headers;
}

/// The pixels that are compressed together.
glm::dvec2 block_size(const Imf::Header& header, double width) {
    if (header.hasTileDescription()) return {header.tileDescription().xSize, header.tileDescription().ySize};
    constexpr std::array rows{1, 1, 1, 16, 32, 16, 32, 32, 32, 256};  // in the order of Imf::Compression
    return {width, rows[std::min<size_t>(header.compression(), rows.size() - 1)]};
}

void check_claims(const Imf::Header& header, double length) {
    constexpr double always_allowed_block_bytes = 256 << 20;
    constexpr double deflate_ratio = 2000, dwa_ratio = 200'000;  // above the best that each can do
    const glm::dvec2 size = checked_size(header.dataWindow());
    const glm::dvec2 block = glm::max(block_size(header, size.x), 1.0), blocks = glm::ceil(size / block);

    double pixel_bytes = 0;
    for (auto entry = header.channels().begin(); entry != header.channels().end(); ++entry) {
        const Imf::Channel& channel = entry.channel();
        const double spacing = std::max(static_cast<double>(channel.xSampling) * channel.ySampling, 1.0);
        pixel_bytes += (channel.type == Imf::HALF ? 2 : 4) / spacing;
    }
    const double ratio = header.compression() >= Imf::DWAA_COMPRESSION ? dwa_ratio : deflate_ratio;
    if (blocks.x * blocks.y * sizeof(uint64_t) > length || size.x * size.y * pixel_bytes > length * ratio) {
        throw damaged_image("EXR", fmt::format("the file is too short for its {}x{} pixels", size.x, size.y));
    }
    if (block.x * block.y * pixel_bytes > std::max(always_allowed_block_bytes, length * deflate_ratio)) {
        throw damaged_image("EXR", "its blocks of pixels are too large");
    }
}

}  // namespace

void set_up_exr_library() {
    static std::once_flag once;
    std::call_once(once, [] {
        Imf::staticInitialize();  // registers the types of attribute
        Imf::setGlobalThreadCount(std::min(tbb::info::default_concurrency(), 16));
        // Opening a file allocates by these sizes, before we can look at its header.
        Imf::Header::setMaxImageSize(max_decoded_side, max_decoded_side);
        Imf::Header::setMaxTileSize(max_decoded_side, max_decoded_side);
    });
}

Imf::Header check_exr_header(Imf::IStream& stream, uint64_t length) {
    read_word(stream);  // the signature
    int version = static_cast<int>(read_word(stream));
    const uint64_t start = stream.tellg();
    const int headers = check_attribute_sizes(stream, length, version);

    stream.seekg(start);
    Imf::Header first;
    for (int part = 0; part < headers; ++part) {
        Imf::Header header;
        header.readFrom(stream, version);
        if (!Imf::isTiled(version) && !Imf::isMultiPart(version) && !Imf::isNonImage(version)) header.erase("tiles");
        check_claims(header, static_cast<double>(length));
        if (part == 0) first = header;
    }
    stream.seekg(0);
    return first;
}

// The bottom row is stored last, so reading it notices a copy that was cut short.
void check_complete(Imf::InputFile& input) {
    if (!input.isComplete()) throw damaged_image("EXR", "some of its rows are missing");
    const Imath::Box2i window = input.header().dataWindow();
    std::vector<float> row(window.size().x + 1);
    const Imath::Box2i bottom({window.min.x, window.max.y}, window.max);
    Imf::FrameBuffer buffer;
    buffer.insert("R", Imf::Slice::Make(Imf::FLOAT, row.data(), bottom));
    input.setFrameBuffer(buffer);
    input.readPixels(window.max.y);
}

glm::ivec2 checked_size(const Imath::Box2i& window) {
    return checked_image_size(int64_t{window.max.x} - window.min.x + 1, int64_t{window.max.y} - window.min.y + 1);
}

}  // namespace tintype
