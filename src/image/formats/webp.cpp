#include <webp/decode.h>

#include "image/formats/formats.h"

namespace tintype {

ImageLayout measure_webp(std::string_view bytes) {
    const auto* data = reinterpret_cast<const uint8_t*>(bytes.data());
    WebPBitstreamFeatures features{};
    if (WebPGetFeatures(data, bytes.size(), &features) != VP8_STATUS_OK) throw damaged_image("WebP", "in its header");
    if (features.has_animation != 0) throw Error({"", "the WebP image is an animation", "export one frame of it"});
    const uint64_t promised = 8 + (data[4] | data[5] << 8 | data[6] << 16 | uint64_t{data[7]} << 24);  // by RIFF
    if (promised > bytes.size() + 1) throw damaged_image("WebP", "it ends early");  // the last byte may be padding
    return {checked_image_size(features.width, features.height), sizeof(glm::u8vec4)};
}

Image decode_webp(std::string_view bytes) {
    const auto* data = reinterpret_cast<const uint8_t*>(bytes.data());
    ByteImage image(measure_webp(bytes).size);
    const int row_bytes = image.size.x * 4;
    if (WebPDecodeRGBAInto(data, bytes.size(), &image.at(0, 0).r, image.pixels.size() * 4, row_bytes) == nullptr) {
        throw damaged_image("WebP", "its pixels are cut short or corrupt");
    }
    return image;
}

}  // namespace tintype
