#include "viewer/fixtures.h"

#include <algorithm>
#include <cmath>

#include "checkpoint/file.h"
#include "session/session.h"

namespace tintype::test {

const std::string_view corners_scene = R"(
version = 1
camera = { eye = [0, 0, 10], target = [0, 0, 0], fov = 20 }
environment = { color = 0.2 }
sphere = [
    { radius = 0.7, material = "grey" },
    { position = [-1.6, 1.1, 0], radius = 0.5, material = "red" },
    { position = [1.6, 1.1, 0], radius = 0.5, material = "green" },
    { position = [-1.6, -1.1, 0], radius = 0.5, material = "blue" },
    { position = [1.6, -1.1, 0], radius = 0.5, material = "yellow" },
]
[material]
grey = { type = "matte", color = 0.8 }
red = { type = "matte", color = 0, emission = [3, 0, 0] }
green = { type = "matte", color = 0, emission = [0, 3, 0] }
blue = { type = "matte", color = 0, emission = [0, 0, 3] }
yellow = { type = "matte", color = 0, emission = [3, 3, 0] }
)";

const std::string_view white_box_scene = R"(
version = 1
camera = { eye = [0, 0, 1.5], target = [0, 0, 0], fov = 60 }
box = [{ size = [4, 4, 4], material = "white" }]
sphere = [{ position = [0.3, 0.2, -1], radius = 0.2, material = "lamp" }]
[material]
white = { type = "matte", color = 1 }
lamp = { type = "matte", color = 1, emission = 1 }
)";

OpenedScene open_scene_file(const std::filesystem::path& file) {
    return open_scene(file.extension() == ".exr" ? OpenRequest{.resume = file} : OpenRequest{.scene = file});
}

std::filesystem::path write_long_render(const Scratch& scratch, const std::string& name, std::string_view scene) {
    OpenedScene opened = open_scene_file(scratch.write(name + ".toml", scene));
    opened.settings.resolution = {32, 24};
    opened.recipe.seconds = 3600;
    save(scratch / (name + ".exr"), render(opened.scene, opened.settings, 2, cpu_device()), opened.recipe);
    return scratch / (name + ".exr");
}

std::optional<DeviceInfo> find_gpu() {
    DeviceInfo device = choose_device("auto");
    return device.cuda_index ? std::optional(std::move(device)) : std::nullopt;
}

std::string corner_colors(const ByteImage& picture) {
    std::string colors;
    for (const double y : {0.19, 0.81}) {
        for (const double x : {0.16, 0.84}) {
            const glm::u8vec4 pixel = picture.at(x * picture.size.x, y * picture.size.y);
            if (!colors.empty()) colors += ' ';
            for (int i = 0; i < 3; ++i) colors += pixel[i] > 200 ? std::string(1, "rgb"[i]) : "";
        }
    }
    return colors;
}

Difference difference(const ByteImage& a, const ByteImage& b) {
    if (a.size != b.size) return {INFINITY, INFINITY};
    Difference found;
    for (size_t i = 0; i < a.pixels.size(); ++i) {
        for (int channel = 0; channel < 3; ++channel) {
            const double apart = std::abs(a.pixels[i][channel] - b.pixels[i][channel]);
            found.largest = std::max(found.largest, apart);
            found.mean += apart / (3.0 * a.pixels.size());
        }
    }
    return found;
}

}  // namespace tintype::test
