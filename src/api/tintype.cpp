#include "tintype/tintype.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "api/viewpoint.h"
#include "checkpoint/file.h"
#include "core/files.h"
#include "core/text.h"
#include "import/environment_file.h"
#include "render/choose_tracer.h"
#include "session/job.h"
#include "session/open_scene.h"
#include "session/session.h"

namespace tintype {
namespace {

/// With absolute paths, since the caller may change folder before it saves.
OpenRequest request_for(const fs::path& scene, const RenderOptions& options) {
    if (scene.empty()) throw Error({"", "the scene's name is empty", ""});
    OpenRequest request{
        .scene = fs::absolute(scene), .environment = options.environment, .camera = {.index = options.camera}};
    if (options.environment && names_environment_file(*options.environment)) {
        request.environment = fs::absolute(*options.environment);
    }
    if (const auto size = options.resolution) request.settings.set(&Settings::resolution, {size->width, size->height});
    if (options.max_bounces) request.settings.set(&Settings::max_bounces, options.max_bounces);
    if (options.seed) request.settings.set(&Settings::seed, *options.seed);
    request.settings.check("");
    return request;
}

}  // namespace

struct Render::State {
    std::unique_ptr<Renderer> renderer;
    Job job;
    std::vector<std::string> warnings;
    std::optional<Session> session{std::in_place, *renderer};
};

std::string_view version() { return TINTYPE_VERSION; }

Render::Render(const fs::path& scene, const RenderOptions& options) {
    std::vector<std::string> lines;
    const auto warn = [&](const std::string& line) { lines.push_back(line); };
    const DeviceInfo device = choose_tracer("auto", choose_device(options.device, warn), warn);
    const OpenedScene opened = open_scene(request_for(scene, options));
    lines.insert(lines.end(), opened.warnings.begin(), opened.warnings.end());
    std::unique_ptr<Renderer> renderer = start_renderer(opened, device);
    warn_of_other_tracer(device, renderer->device(), warn);
    state_ = std::make_unique<State>(
        State{std::move(renderer),
              {.recipe = opened.recipe, .settings = opened.settings, .inputs = opened.scene.sources},
              lines});
}

Render::Render(Render&& other) noexcept = default;
Render& Render::operator=(Render&& other) noexcept = default;
Render::~Render() = default;

const std::vector<std::string>& Render::warnings() const { return state_->warnings; }

void Render::restart(const Shot& shot) {
    Job job = state_->job;
    job.recipe.layers.clear();
    for (const std::string& name : shot.layers) job.recipe.layers.merge(layers_named(name));
    job.motion_to = {shot.motion_to ? shot.motion_to->state_->camera : job.settings.camera};
    if (shot.viewpoint) {
        job.settings.camera = shot.viewpoint->state_->camera;
        job.settings.resolution = *job.settings.camera.resolution;
    }
    state_->renderer->restart(job.settings, film_layers_for(job));
    state_->session.emplace(*state_->renderer);
    state_->job = std::move(job);
}

void Render::add_samples(uint32_t count) {
    if (count > max_samples_per_pixel - samples()) {
        throw Error({"", fmt::format("a pixel holds at most {} samples", format_count(max_samples_per_pixel)), ""});
    }
    state_->session->run({.samples = samples() + count});
}

uint32_t Render::samples() const { return state_->session->progress().samples; }

std::optional<double> Render::noise_percent() const {
    const std::optional<Noise> noise = state_->renderer->noise();
    return noise ? std::optional(noise->percent) : std::nullopt;
}

Pixels Render::pixels() const {
    const FloatImage image = average(state_->renderer->accumulation());
    Pixels pixels{.width = image.size.x, .height = image.size.y};
    pixels.rgba.reserve(4 * image.pixels.size());
    for (const glm::vec4& pixel : image.pixels)
        pixels.rgba.insert(pixels.rgba.end(), {pixel.r, pixel.g, pixel.b, pixel.a});
    return pixels;
}

LayerPixels Render::layer(std::string_view name) const {
    const auto [layer, light_group] = choose_layer(name, state_->job.recipe.layers, state_->renderer->legend());
    const FloatImage image = layer_image(state_->renderer->accumulation(), layer, light_group);
    LayerPixels pixels{image.size.x, image.size.y, info_of(layer).components};
    pixels.values.reserve(pixels.channels * image.pixels.size());
    for (const glm::vec4& pixel : image.pixels) {
        for (int i = 0; i < pixels.channels; ++i) pixels.values.push_back(pixel[i]);
    }
    return pixels;
}

std::vector<std::string> Render::object_names() const {
    return labels_by_id(state_->renderer->legend().objects, "Object");
}

std::vector<std::string> Render::material_names() const {
    return labels_by_id(state_->renderer->legend().materials, "Material");
}

std::vector<std::string> Render::light_groups() const {
    return labels_of(state_->renderer->legend().light_groups, "group");
}

void Render::save(const fs::path& file) const {
    if (samples() == 0) throw Error({file.string(), "there are no samples to save", "call add_samples first"});
    check_is_no_input(file, state_->job);
    Recipe recipe = state_->job.recipe;
    recipe.target.samples = samples();
    recipe.seconds = state_->session->progress().seconds;
    RenderKeeper keeper;
    tintype::save(file, state_->renderer->accumulation(), recipe, {.keeper = &keeper});
    std::ranges::move(keeper.take_news(), std::back_inserter(state_->warnings));
}

}  // namespace tintype
