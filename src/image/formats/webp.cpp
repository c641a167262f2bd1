#include <webp/decode.h>

#include "image/formats/formats.h"

namespace tintype {

Image decode_webp(std::string_view bytes) {
    const auto* data = reinterpret_cast<const uint8_t*>(bytes.data());
    WebPBitstreamFeatures features{};
    if (WebPGetFeatures(data, bytes.size(), &features) != VP8_STATUS_OK) throw damaged_image("WebP", "in its header");
    if (features.has_animation != 0) throw Error({"", "the WebP image is an animation", "export one frame of it"});

    ByteImage image(checked_image_size(features.width, features.height));
    const int row_bytes = image.size.x * 4;
    if (WebPDecodeRGBAInto(data, bytes.size(), &image.at(0, 0).r, image.pixels.size() * 4, row_bytes) == nullptr) {
        throw damaged_image("WebP", "its pixels are cut short or corrupt");
    }
    return image;
}

}  // namespace tintype
