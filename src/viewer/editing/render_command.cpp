#include "viewer/editing/render_command.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <glm/trigonometric.hpp>

#include "core/files.h"
#include "core/text.h"
#include "scene/camera_matrices.h"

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
    a.resolution = b.resolution;
    a.aspect = b.aspect;
    return a == b;
}

/// Returns whether the options give just that camera.
bool add_camera(CommandLine& command, const NamedScene& scene, const RenderSettings& settings) {
    const std::vector<Camera>& own = scene.cameras;
    const Camera& camera = settings.camera;
    const auto match = std::ranges::find_if(own, [&](const Camera& other) { return same_picture(other, camera); });
    const std::string index = std::to_string(match - own.begin());
    if (match != own.end() && std::ranges::count(own, index, &Camera::name) == 0) {
        if (match != own.begin()) command.option("camera", index);
        return true;
    }
    command.option("eye", camera.eye);
    command.option("target", camera.target);
    if (camera.up != scene.origin.up_axis.value_or(glm::dvec3(0, 1, 0))) command.option("up", camera.up);
    const bool perspective = camera.projection == Projection::perspective;
    if (camera.projection == Projection::panorama) {
        command.word("--panorama");
    } else if (perspective && has_plain_lens(camera)) {
        command.option("fov", vertical_fov_degrees(camera, settings.resolution));
    } else if (perspective) {
        const auto [focal, principal] = intrinsics_of(camera, settings.resolution);
        command.option("intrinsics", fmt::format("{},{},{},{}", focal.x, focal.y, principal.x, principal.y));
    }
    if (camera.aperture_radius > 0) {
        command.option("aperture", 2 * camera.aperture_radius);
        command.option("focus", camera.focus_distance);
    }
    return camera.projection != Projection::orthographic && camera.near_clip == 0 &&
           camera.mirrored == (!own.empty() && own.front().mirrored);
}

void add_settings(CommandLine& command, const Settings& settings) {
    for (const Setting& setting : all_settings()) {
        if (setting.placeholder.empty()) {
            if (std::get<bool>(setting.get(settings))) command.word(setting.option);
        } else if (const std::string text = setting.text(settings); !text.empty()) {
            command.option(setting.option.substr(2), text);
        }
    }
}

/// Never the scene's own name, which a texture beside it may well have.
std::string free_output_name() {
    std::string name = "render.png";
    for (int i = 2; is_present(name); ++i) name = fmt::format("render-{}.png", i);
    return name;
}

}  // namespace

RenderCommand render_command(const NamedScene& scene, const SavedView& view, bool has_unsaved_edits) {
    CommandLine command;
    const SceneOrigin& origin = scene.origin;
    if (!origin.file.empty()) command.word(origin.file.string());
    const auto& [frame_time, variant, defines, animation, default_material, crease_angle, point_size, is_complete] =
        origin.import;
    if (!variant.empty()) command.option("variant", variant);
    if (!animation.empty()) command.option("animation", animation);
    command.option("frame-time", frame_time);
    if (!default_material.empty()) command.option("default-material", default_material);
    command.option("smooth", crease_angle);
    command.option("point-size", point_size);
    for (const auto& [name, value] : defines) {
        command.word("-D");
        command.word(fmt::format("{}={}", name, value));
    }
    command.option("env", origin.environment);
    if (scene.environment_rotation != 0) command.option("env-rotation", scene.environment_rotation);
    if (scene.environment_strength != 1) command.option("env-strength", scene.environment_strength);
    command.option("up-axis", origin.up_axis);
    const bool true_camera = add_camera(command, scene, view.settings);
    add_settings(command, view.settings);
    command.word("-o");
    command.word(free_output_name());

    const bool true_view = true_camera && (view.settings.transparent || !scene.transparent);
    if (true_view && !has_unsaved_edits) return {command.line(), ""};
    const std::string caveat = has_unsaved_edits ? "It leaves out the edits that are not saved: save the scene first"
                                                 : "Options cannot give this view exactly: save the scene first";
    return {command.line() + "  # " + caveat, caveat};
}

}  // namespace tintype::viewer
