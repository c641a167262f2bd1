#include "import/toml/view.h"

#include <glm/geometric.hpp>

namespace tintype::native {
namespace {

// In the order of their enumerations.
constexpr auto axis_names =
    std::to_array<std::string_view>({"vertical", "horizontal", "shorter", "longer", "diagonal"});
constexpr auto filter_names = std::to_array<std::string_view>({"box", "tent", "gaussian"});

double read_focus(const Value& focus, const Camera& camera) {
    if (focus.kind != Value::Kind::array) return focus.number(positive);
    const double distance = glm::dot(focus.vector() - camera.eye, axes_of(camera).forward);
    if (distance >= positive.least) return distance;
    throw focus.error("the focus is behind the camera", "name a point in front of it, or a distance");
}

glm::ivec2 read_resolution(const Value& value) {
    constexpr Range side{1, 32768, "use 1 to 32768 pixels"};
    const std::span<const Value> sides = value.array(2);
    const int64_t width = sides[0].integer(side), height = sides[1].integer(side);
    if (width * height > 1 << 28) throw value.error("the resolution is too large", "stay within 268 million pixels");
    return {width, height};
}

}  // namespace

Camera read_camera(const Value& value, const std::string& default_name) {
    Table table(value, "a camera");
    Camera camera{.name = table.text("name", default_name),
                  .eye = table.require("eye").vector(),
                  .target = table.vector("target", glm::dvec3(0)),
                  .up = table.vector("up", {0, 1, 0})};
    if (glm::distance(camera.eye, camera.target) < positive.least) {
        throw table.require("eye").error("the camera's eye is at its target", "move one of them");
    }
    if (glm::length(camera.up) < positive.least) throw table.require("up").error("up has no length", "use [0, 1, 0]");

    table.exclude("fov", "orthographic");
    camera.fov_degrees = table.number("fov", 40, {0.001, 179, "use degrees, above 0 and up to 179"});
    if (const Value* extent = table.find("orthographic")) {
        camera.projection = Projection::orthographic;
        camera.orthographic_extent = extent->number(positive);
    }
    if (const Value* axis = table.find("fov_axis")) camera.fov_axis = axis->as<FovAxis>(axis_names);
    camera.aperture_radius = table.number("aperture", 0, not_negative) / 2;
    if (const Value* focus = table.find("focus")) camera.focus_distance = read_focus(*focus, camera);
    table.finish();
    return camera;
}

void read_render_settings(const Value& value, Scene& scene) {
    Table table(value, "the render settings");
    RenderHints& hints = scene.hints;
    if (const Value* size = table.find("resolution")) hints.resolution = read_resolution(*size);
    if (const Value* samples = table.find("samples")) {
        hints.samples = samples->integer({1, 0x7fffffff, "use 1 to 2147483647"});
    }
    if (const Value* bounces = table.find("max_bounces")) {
        hints.max_bounces = bounces->integer({0, 65535, "use 0 to 65535, or leave it out for no limit"});
    }
    if (const Value* filter = table.find("filter")) hints.filter = filter->as<PixelFilter>(filter_names);
    if (const Value* stops = table.find("exposure")) hints.exposure = stops->number({-40, 40, "use -40 to 40 stops"});
    if (const Value* curve = table.find("tonemap")) hints.tone_map = curve->as<ToneMap>(tone_map_names);
    scene.repair_normals = table.boolean("repair_normals", true);
    table.finish();
}

}  // namespace tintype::native
