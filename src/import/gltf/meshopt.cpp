#include "import/gltf/meshopt.h"

#include <fmt/core.h>
#include <meshoptimizer.h>

#include "core/text.h"
#include "import/gltf/limits.h"
#include "import/gltf/meshopt_v1.h"

// The library asserts its preconditions, so each is checked here first.

namespace tintype::gltf {
namespace {

using Decoder = int (*)(void*, size_t, size_t, const unsigned char*, size_t);
using Filter = void (*)(void*, size_t, size_t);

Decoder choose_decoder(const Json& mode, uint64_t count, uint64_t stride, bool is_version_1) {
    const bool index_sized = stride == 2 || stride == 4;
    if (mode.text() == "ATTRIBUTES" && stride > 0 && stride <= 256 && stride % 4 == 0)
        return is_version_1 ? decode_attributes_v1 : meshopt_decodeVertexBuffer;
    if (mode.text() == "TRIANGLES" && index_sized && count % 3 == 0) return meshopt_decodeIndexBuffer;
    if (mode.text() == "INDICES" && index_sized) return meshopt_decodeIndexSequence;
    mode.fail(fmt::format("mode \"{}\" cannot hold {} elements of {} bytes", mode.text(), count, stride));
}

Filter choose_filter(const Json& filter, uint64_t stride) {
    const std::string_view name = filter.text("NONE");
    if (name == "NONE") return nullptr;
    if (name == "OCTAHEDRAL" && (stride == 4 || stride == 8)) return meshopt_decodeFilterOct;
    if (name == "QUATERNION" && stride == 8) return meshopt_decodeFilterQuat;
    if (name == "EXPONENTIAL" && stride % 4 == 0) return meshopt_decodeFilterExp;
    if (name == "COLOR" && (stride == 4 || stride == 8)) return decode_color_filter;
    filter.fail(fmt::format("filter \"{}\" does not apply to elements of {} bytes", name, stride));
}

}  // namespace

Json meshopt_compression(const Json& view) {
    const Json khr = view.extension("KHR_meshopt_compression");
    return khr ? khr : view.extension("EXT_meshopt_compression");
}

void check_decompressed_size(const Json& views) {
    double bytes = 0;
    for (size_t i = 0; i < views.size(); ++i) {
        const Json extension = meshopt_compression(views.at(i));
        bytes += static_cast<double>(extension["count"].integer(0)) *
                 static_cast<double>(extension["byteStride"].integer(0));
        if (bytes <= static_cast<double>(max_decompressed_bytes)) continue;
        extension.fail("the buffer views decompress to more than " + format_bytes(max_decompressed_bytes));
    }
}

std::string decode_meshopt(std::string_view compressed, const Json& extension) {
    const uint64_t count = extension["count"].integer(), stride = extension["byteStride"].integer();
    const bool is_version_1 = compressed.starts_with('\xa1');
    const Decoder decode = choose_decoder(extension["mode"], count, stride, is_version_1);
    const Filter filter = choose_filter(extension["filter"], stride);

    const uint64_t best_ratio = is_version_1 ? 1024 : 64;  // two bits stand for 256 zero bytes, or for 16
    if (count * stride > best_ratio * compressed.size()) {
        extension.fail(fmt::format("{} compressed bytes cannot expand to {}", compressed.size(), count * stride));
    }
    std::string bytes(count * stride, '\0');
    const auto* source = reinterpret_cast<const unsigned char*>(compressed.data());
    if (decode(bytes.data(), count, stride, source, compressed.size()) != 0) {
        extension.fail("the compressed data is damaged");
    }
    if (filter != nullptr) filter(bytes.data(), count, stride);
    return bytes;
}

}  // namespace tintype::gltf
