#include "tintype/tintype.h"

#include <fmt/core.h>

#include <algorithm>

#include "checkpoint/file.h"
#include "core/files.h"
#include "core/text.h"
#include "import/environment_file.h"
#include "render/precision.h"
#include "render/renderer.h"
#include "render/scene_settings.h"
#include "scene/measure.h"

namespace tintype {
namespace {

namespace fs = std::filesystem;

/// With absolute paths, since the caller may change folder before it saves.
SceneSource source_of(const fs::path& scene, const RenderOptions& options) {
    if (scene.empty()) throw Error({"", "the scene's name is empty", ""});
    SceneSource source{.file = fs::absolute(scene), .environment = options.environment};
    if (source.environment && names_environment_file(*source.environment)) {
        source.environment = fs::absolute(*source.environment);
    }
    return source;
}

std::optional<Camera> own_camera(const Scene& scene, std::optional<size_t> index) {
    if (!index && scene.cameras.empty()) return std::nullopt;
    if (index.value_or(0) < scene.cameras.size()) return scene.cameras[index.value_or(0)];
    throw Error({"", fmt::format("there is no camera {} among the scene's {}", *index, scene.cameras.size()),
                 "count them from 0"});
}

glm::ivec2 checked_resolution(ImageSize size) {
    if (std::min(size.width, size.height) >= 1 && std::max(size.width, size.height) <= max_image_side &&
        static_cast<uint64_t>(size.width) * size.height <= max_image_pixels) {
        return {size.width, size.height};
    }
    throw Error(
        {"", fmt::format("the resolution {}x{} is out of range", size.width, size.height),
         fmt::format("use 1 to {} a side, and at most {} in all", max_image_side, format_count(max_image_pixels))});
}

RenderSettings choose_settings(const Scene& scene, const RenderOptions& options) {
    const std::optional<Camera> own = own_camera(scene, options.camera);
    const glm::ivec2 size = options.resolution ? checked_resolution(*options.resolution) : resolution_of(scene, own);
    const Camera camera = own ? *own : default_camera(scene, static_cast<double>(size.x) / size.y);
    RenderSettings settings = settings_of(scene, camera, size);
    if (options.max_bounces > uint32_t{INT32_MAX}) {
        throw Error({"", fmt::format("{} bounces is out of range", *options.max_bounces), "use fewer than 2^31"});
    }
    if (options.max_bounces) settings.max_bounces = options.max_bounces;
    settings.seed = options.seed.value_or(settings.seed);
    return settings;
}

}  // namespace

struct Render::State {
    Renderer renderer;
    Recipe recipe;
    std::vector<fs::path> inputs;
    std::vector<std::string> warnings;
};

std::string_view version() { return TINTYPE_VERSION; }

Render::Render(const fs::path& scene, const RenderOptions& options) {
    const Device device = choose_device(options.device);
    const SceneSource source = source_of(scene, options);
    const ReadLog log;
    Warnings warnings;
    const Scene loaded = load_source(source, warnings);
    const RenderSettings settings = choose_settings(loaded, options);
    warn_of_unseen(loaded, settings.camera, scene.string(), warnings);
    const Recipe recipe{
        .source = source, .fingerprint = fingerprint_of(source, loaded.sources, log), .look = look_of(loaded)};

    // NOLINTNEXTLINE(modernize-make-unique): a Renderer cannot be moved
    state_.reset(new State{Renderer(loaded, device), recipe, loaded.sources, warnings.lines()});
    state_->renderer.restart(settings);
}

Render::Render(Render&& other) noexcept = default;
Render& Render::operator=(Render&& other) noexcept = default;
Render::~Render() = default;

const std::vector<std::string>& Render::warnings() const { return state_->warnings; }

void Render::add_samples(uint32_t count) {
    if (count > max_samples_per_pixel - samples()) {
        throw Error({"", fmt::format("a pixel holds at most {} samples", format_count(max_samples_per_pixel)), ""});
    }
    const uint32_t total = samples() + count;
    while (!state_->renderer.progress().reached(total)) state_->renderer.advance(total);
}

uint32_t Render::samples() const { return state_->renderer.progress().samples; }

std::optional<double> Render::noise_percent() const { return state_->renderer.noise_percent(); }

Pixels Render::pixels() const {
    const FloatImage image = average(state_->renderer.accumulation());
    Pixels pixels{.width = image.size.x, .height = image.size.y};
    pixels.rgba.reserve(4 * image.pixels.size());
    for (const glm::vec4& pixel : image.pixels)
        pixels.rgba.insert(pixels.rgba.end(), {pixel.r, pixel.g, pixel.b, pixel.a});
    return pixels;
}

void Render::save(const fs::path& file) const {
    if (samples() == 0) throw Error({file.string(), "there are no samples to save", "call add_samples first"});
    if (std::ranges::any_of(state_->inputs, [&](const fs::path& input) { return same_file(input, file); })) {
        throw Error({file.string(), "the scene reads this file, and saving would replace it", "choose another name"});
    }
    Recipe recipe = state_->recipe;
    recipe.target.samples = samples();
    recipe.seconds = state_->renderer.progress().seconds;
    tintype::save(file, state_->renderer.accumulation(), recipe);
}

}  // namespace tintype
