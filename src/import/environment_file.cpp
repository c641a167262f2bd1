#include "import/environment_file.h"

#include <fmt/core.h>

#include <cmath>

#include "image/read_image.h"

namespace tintype {

FloatImage read_environment_image(const std::filesystem::path& file, Warnings& warnings) {
    FloatImage image = to_float(read_image(file), true);
    size_t broken = 0;
    for (glm::vec4& texel : image.pixels) {
        bool sound = true;
        for (int i = 0; i < 3; ++i) {
            if (std::isfinite(texel[i]) && texel[i] >= 0) continue;
            texel[i] = 0;
            sound = false;
        }
        texel.a = 1;
        broken += sound ? 0 : 1;
    }
    if (broken > 0) {
        warnings.add(
            {file.string(),
             fmt::format("negative or non-finite values are read as 0 ({} of {} texels)", broken, image.pixels.size()),
             ""});
    }
    return image;
}

}  // namespace tintype
