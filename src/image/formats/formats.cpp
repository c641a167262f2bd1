#include "image/formats/formats.h"

#include <fmt/core.h>

#include "image/read_image.h"

namespace tintype {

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
