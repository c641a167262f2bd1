#include "workshop.h"

#include <algorithm>
#include <array>
#include <span>

namespace tintype::test {
namespace {

constexpr uint32_t samples = 2;

constexpr std::string_view room = R"(
environment = { color = 0.3 }
camera = { eye = [0, 2.5, 6], target = [0, 0.6, 0] }
render = { resolution = [32, 24], max_bounces = 4 }
material.paint = { color = [0.7, 0.3, 0.2], roughness = 0.4 }
material.wood = { type = "matte", color = "wood.pfm" }
material.chalk = { type = "matte" }
material.bulb = { type = "matte", emission = { checker = [1, 0.2] }, emission_strength = 6 }
material.sign = { type = "matte", emission = "sign.pfm", emission_strength = 0 }
quad = [{ name = "floor", size = 9, material = "wood" },
        { name = "lamp", position = [0, 3, 0], normal = [0, -1, 0], material = "bulb" },
        { name = "sign", position = [0, 1.5, -2], size = 2, normal = [0, 0, 1], material = "sign" }]
box = [{ name = "crate", position = [-1.5, 0.5, 0], material = "paint" },
       { name = "crate", position = [1.6, 0.5, -1], material = "chalk" },
       { name = "fog", position = [2, 0.51, 1.5], medium = { scattering = 2 } }]
sphere = [{ name = "ball", position = [0, 0.6, 0], radius = 0.6, material = "paint" }]
cylinder = [{ name = "post", position = [-0.6, 0.5, 1.5], radius = 0.3, material = "chalk" }]
light = [{ name = "torch", type = "spot", position = [2, 3, 2], strength = 9 },
         { name = "sun", type = "sun", size = 5 }]
)";

std::string pfm(std::string_view size, std::span<const float> values) {
    return "PF\n" + std::string(size) + "\n-1.0\n" +
           std::string(reinterpret_cast<const char*>(values.data()), values.size_bytes());
}

}  // namespace

std::filesystem::path write_room(const Scratch& scratch) {
    scratch.write("wood.pfm", grey_pfm(0.5f));
    scratch.write("sign.pfm", grey_pfm(0.8f));
    scratch.write("sky.pfm", pfm("4 1", std::array<float, 12>{3, 1, 0, 0, 0, 0, 0, 1, 2, 0.1f, 0.1f, 0.1f}));
    return scratch.write("room.toml", room);
}

std::string grey_pfm(float level) { return pfm("1 1", std::array{level, level, level}); }

Scene load(const std::filesystem::path& file, const ImportOptions& options) {
    Warnings warnings;
    return load_scene(file, options, warnings);
}

viewer::SavedView view_of(const Scene& scene) {
    return {.settings = {{.camera = scene.cameras.empty() ? default_camera(scene, 4.0 / 3) : scene.cameras.front(),
                          .resolution = {32, 24},
                          .max_bounces = 4,
                          .repair_normals = scene.hints->repair_normals},
                         {},
                         {.samples = samples}}};
}

uint32_t index_of(const PartNames& names, std::string_view name) { return names.find({std::string(name)}).value(); }

FloatImage picture_of(Renderer& renderer, const RenderSettings& settings) {
    renderer.restart(settings);
    while (renderer.progress().samples < samples) renderer.advance(samples);
    FloatImage image(settings.resolution);
    renderer.resolve(image.size, image.pixels);
    return image;
}

FloatImage picture_of(const Scene& scene, const RenderSettings& settings) {
    Renderer renderer(scene, choose_device("cpu"));
    return picture_of(renderer, settings);
}

FloatImage picture_of(const viewer::Editor& editor, const RenderSettings& settings) {
    FloatImage image;
    editor.snapshot().use([&](const Scene& scene) { image = picture_of(scene, settings); });
    return image;
}

size_t pixels_that_differ(const FloatImage& a, const FloatImage& b) {
    if (a.size != b.size) return std::max(a.pixels.size(), b.pixels.size());
    size_t count = 0;
    for (size_t i = 0; i < a.pixels.size(); ++i) count += a.pixels[i] == b.pixels[i] ? 0 : 1;
    return count;
}

std::string set_environment(viewer::Editor& editor, const std::string& choice) {
    editor.set_environment(choice);
    viewer::Editor::News news;
    return eventually([&] { return (news = editor.update()).changed; }) ? news.error : "it was never read";
}

}  // namespace tintype::test
