#include "image/formats/formats.h"

#include <fmt/core.h>

#include <algorithm>
#include <glm/common.hpp>

#include "image/read_image.h"

namespace tintype {

void flip_rows(Image& image) {
    const auto flip = [](auto& raster) {
        for (int y = 0; y < raster.size.y / 2; ++y)
            std::swap_ranges(&raster.at(0, y), &raster.at(0, y) + raster.size.x, &raster.at(0, raster.size.y - 1 - y));
    };
    std::visit(flip, image);
}

void divide_by_alpha(Image& image) {
    const auto divide = []<class Channel>(Raster<glm::vec<4, Channel>>& raster) {
        for (auto& texel : raster.pixels) {
            if (!(texel.a > 0)) continue;
            glm::vec3 color = glm::vec3(texel) / static_cast<float>(texel.a);
            if constexpr (std::is_integral_v<Channel>)
                color = glm::min(color, 1.0f) * float{full_scale<Channel>} + 0.5f;
            texel = {color, texel.a};
        }
    };
    std::visit(divide, image);
}

Error damaged_image(std::string_view format, std::string_view detail) {
    return Error({"", fmt::format("the {} data is damaged ({})", format, detail), "copy or export it again"});
}

glm::ivec2 checked_image_size(int64_t width, int64_t height, std::optional<uint64_t> most_pixels) {
    const auto refusal = [&](std::string_view reason, std::string fix) {
        return Error({"", fmt::format("the image is {}x{} pixels, {}", width, height, reason), std::move(fix)});
    };
    if (width < 1 || height < 1) throw refusal("so it is empty", "export it again");
    if (width > max_decoded_side || height > max_decoded_side || width * height > max_decoded_pixels) {
        throw refusal("which is too large",
                      fmt::format("scale it to at most {} a side and {} in all", max_decoded_side, max_decoded_pixels));
    }
    if (most_pixels && static_cast<uint64_t>(width * height) > *most_pixels) {
        throw refusal("but the file is too short to hold them", "copy or export it again");
    }
    return {width, height};
}

}  // namespace tintype
