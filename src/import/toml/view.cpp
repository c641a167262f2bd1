#include "import/toml/view.h"

#include <fmt/core.h>

#include <charconv>
#include <glm/geometric.hpp>

#include "core/text.h"

namespace tintype::native {
namespace {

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

uint64_t read_seed(const Value& value) {
    constexpr Range plain{0, largest_plain_seed, "use 0 or more, in quotes if it has over 15 digits"};
    if (value.kind != Value::Kind::text) return value.integer(plain);
    uint64_t seed = 0;
    const char* end = value.string.data() + value.string.size();
    const std::from_chars_result read = std::from_chars(value.string.data(), end, seed);
    if (read.ec == std::errc() && read.ptr == end) return seed;
    throw value.error(fmt::format("\"{}\" is not a seed", value.string), "use a whole number of up to 64 bits");
}

std::optional<uint32_t> read_bounces(const Value& value) {
    if (value.kind == Value::Kind::text && lower_case(value.string) == "none") return std::nullopt;
    return value.integer({0, 65535, "use 0 to 65535, or \"none\" for no limit"});
}

Camera read_camera(const Value& value, const std::string& default_name) {
    Table table(value, "a camera");
    Camera camera{.name = table.text("name", default_name),
                  .eye = table.require("eye").vector(),
                  .target = table.vector("target", glm::dvec3(0)),
                  .up = table.vector("up", {0, 1, 0}),
                  .mirrored = table.boolean("mirrored", false)};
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
    camera.near_clip = table.number("near_clip", 0, not_negative);
    table.finish();
    return camera;
}

}  // namespace

std::vector<Camera> read_cameras(const Value* tables) {
    std::vector<Camera> cameras;
    if (tables == nullptr) return cameras;
    for (const Value& table : tables->one_or_more()) {
        cameras.push_back(read_camera(table, fmt::format("camera {}", cameras.size() + 1)));
    }
    return cameras;
}

void read_render_settings(const Value& value, Scene& scene) {
    Table table(value, "the render settings");
    RenderHints& hints = scene.hints;
    if (const Value* size = table.find("resolution")) hints.resolution = read_resolution(*size);
    if (const Value* samples = table.find("samples")) {
        hints.samples = samples->integer({1, 0x7fffffff, "use 1 to 2147483647"});
    }
    if (const Value* bounces = table.find("max_bounces")) hints.max_bounces = read_bounces(*bounces);
    if (const Value* filter = table.find("filter")) hints.filter = filter->as<PixelFilter>(filter_names);
    if (const Value* stops = table.find("exposure")) hints.exposure = stops->number({-64, 64, "use -64 to 64 stops"});
    if (const Value* curve = table.find("tonemap")) hints.tone_map = curve->as<ToneMap>(tone_map_names);
    if (const Value* seed = table.find("seed")) hints.seed = read_seed(*seed);
    if (const Value* sampler = table.find("sampler")) hints.sampler = sampler->as<SamplerKind>(sampler_names);
    if (const Value* transparent = table.find("transparent")) hints.transparent = transparent->boolean();
    scene.repair_normals = table.boolean("repair_normals", scene.repair_normals);
    table.finish();
}

}  // namespace tintype::native
