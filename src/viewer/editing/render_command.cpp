#include "viewer/editing/render_command.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <glm/trigonometric.hpp>

#include "core/text.h"
#include "import/toml/view.h"

namespace tintype::viewer {
namespace {

class CommandLine {
public:
    void word(std::string_view text) { line_ += " " + shell_quote(text); }

    /// Joined by "=", so that a value may start with a minus sign.
    template <class Value>
    void option(std::string_view name, const Value& value) {
        line_ += fmt::format(" --{}={}", name, shell_quote(fmt::format("{}", value)));
    }

    template <class Value>
    void option(std::string_view name, const std::optional<Value>& value) {
        if (value) option(name, *value);
    }

    void option(std::string_view name, glm::dvec3 value) {
        option(name, fmt::format("{},{},{}", value.x, value.y, value.z));
    }

    const std::string& line() const { return line_; }

private:
    std::string line_ = "tintype render";
};

bool same_picture(Camera a, const Camera& b) {
    a.name = b.name;
    a.aspect = b.aspect;
    return a == b;
}

double vertical_fov(const Camera& camera, glm::ivec2 resolution) {
    if (camera.fov_axis == FovAxis::vertical) return camera.fov_degrees;
    return glm::degrees(2 * std::atan(half_extent(camera, static_cast<double>(resolution.x) / resolution.y).y));
}

/// Returns whether the options give just that camera.
bool add_camera(CommandLine& command, const std::vector<Camera>& own, const RenderSettings& settings) {
    const Camera& camera = settings.camera;
    const auto match = std::ranges::find_if(own, [&](const Camera& other) { return same_picture(other, camera); });
    const std::string index = std::to_string(match - own.begin());
    if (match != own.end() && std::ranges::count(own, index, &Camera::name) == 0) {
        if (match != own.begin()) command.option("camera", index);
        return true;
    }
    command.option("eye", camera.eye);
    command.option("target", camera.target);
    if (camera.up != glm::dvec3(0, 1, 0)) command.option("up", camera.up);
    const bool perspective = camera.projection == Projection::perspective;
    if (perspective) command.option("fov", vertical_fov(camera, settings.resolution));
    if (camera.aperture_radius > 0) {
        command.option("aperture", 2 * camera.aperture_radius);
        command.option("focus", camera.focus_distance);
    }
    return perspective && camera.near_clip == 0 && camera.mirrored == (!own.empty() && own.front().mirrored);
}

void add_settings(CommandLine& command, const SavedView& view) {
    const RenderSettings& settings = view.settings;
    command.option("resolution", fmt::format("{}x{}", settings.resolution.x, settings.resolution.y));
    command.option("max-bounces", settings.max_bounces ? std::to_string(*settings.max_bounces) : "none");
    command.option("filter", native::filter_names[static_cast<int>(settings.filter)]);
    command.option("repair-normals", settings.repair_normals ? "on" : "off");
    command.option("sampler", native::sampler_names[static_cast<int>(settings.sampler)]);
    command.option("seed", settings.seed);
    if (settings.transparent) command.word("--transparent");
    if (settings.adaptive) command.word("--adaptive");
    if (view.denoise) command.word("--denoise");
    command.option("exposure", view.look.exposure);
    command.option("tonemap", tone_map_names[static_cast<int>(view.look.tone_map)]);
    command.option("spp", view.limits.samples);
    command.option("time", view.limits.seconds);
    command.option("noise", view.limits.noise_percent);
}

/// Never the scene's own name, which a texture beside it may well have.
std::string free_output_name() {
    std::string name = "render.png";
    std::error_code ignored;
    for (int i = 2; std::filesystem::exists(name, ignored); ++i) name = fmt::format("render-{}.png", i);
    return name;
}

}  // namespace

RenderCommand render_command(const NamedScene& scene, const SavedView& view, bool has_unsaved_edits) {
    CommandLine command;
    const SceneOrigin& origin = scene.origin;
    if (!origin.file.empty()) command.word(origin.file.string());
    if (!origin.variant.empty()) command.option("variant", origin.variant);
    command.option("frame-time", origin.frame_time);
    command.option("env", origin.environment);
    const bool true_camera = add_camera(command, scene.cameras, view.settings);
    add_settings(command, view);
    command.word("-o");
    command.word(free_output_name());

    const bool true_view = true_camera && (view.settings.transparent || !scene.transparent);
    if (true_view && !has_unsaved_edits) return {command.line(), ""};
    const std::string caveat = has_unsaved_edits ? "It leaves out the edits that are not saved: save the scene first"
                                                 : "Options cannot give this view exactly: save the scene first";
    return {command.line() + "  # " + caveat, caveat};
}

}  // namespace tintype::viewer
