#include "import/toml/view.h"

#include <fmt/core.h>

#include <glm/geometric.hpp>

#include "core/text.h"
#include "scene/camera_matrices.h"

namespace tintype::native {
namespace {

double read_focus(const Value& focus, const Camera& camera) {
    if (focus.kind != Value::Kind::array) return focus.number(positive);
    const double distance = glm::dot(focus.vector() - camera.eye, axes_of(camera).forward);
    if (distance >= positive.least) return distance;
    throw focus.error("the focus is behind the camera", "name a point in front of it, or a distance");
}

glm::ivec2 read_resolution(const Value& value) {
    constexpr Range side{1, max_image_side, "use 1 to 32768 pixels"};
    const std::span<const Value> sides = value.array(2);
    const glm::ivec2 size(sides[0].integer(side), sides[1].integer(side));
    if (static_cast<uint64_t>(size.x) * size.y <= max_image_pixels) return size;
    throw value.error("the resolution is too large", "stay within 268 million pixels");
}

SettingValue read_setting(const Value& value, const Setting& setting) {
    const bool may_be_long = setting.range.most > largest_plain_integer;
    const std::string advice = setting.advice() + (may_be_long ? ", in quotes if it has over 15 digits" : "");
    const Range range{setting.range.least, std::min<double>(setting.range.most, largest_plain_integer), advice};
    switch (setting.member.type) {
        case Setting::Type::flag: return value.boolean();
        case Setting::Type::choice: return uint64_t{value.choice(setting.words)};
        case Setting::Type::real: return value.number(range);
        case Setting::Type::size: return read_resolution(value);
        case Setting::Type::color:
            if (value.kind != Value::Kind::text) return value.color(fraction);
            break;
        case Setting::Type::whole:
            const bool takes_text = may_be_long || lower_case(value.string) == setting.unset_word;
            if (value.kind != Value::Kind::text || !takes_text) return static_cast<uint64_t>(value.integer(range));
    }
    if (const std::optional<SettingValue> parsed = setting.parse(value.string)) return *parsed;
    throw value.error(fmt::format("\"{}\" is not a {}", value.string, setting.label), advice);
}

/// Throws if more than one of the keys is present.
void allow_one_of(Table& table, std::initializer_list<std::string_view> keys) {
    for (const auto* key = keys.begin(); key != keys.end(); ++key) {
        for (const auto* other = key + 1; other != keys.end(); ++other) table.exclude(*key, *other);
    }
}

void read_pose(Table& table, Camera& camera) {
    for (const std::string_view key : {"eye", "target", "up", "mirrored"})
        allow_one_of(table, {key, "world_to_camera", "view_matrix"});
    if (const Value* matrix = table.find("world_to_camera")) {
        const glm::dmat4 world_to_camera = matrix->matrix();
        return naming(matrix->where, [&] { set_world_to_camera(camera, world_to_camera); });
    }
    if (const Value* matrix = table.find("view_matrix")) {
        const Value* lens = table.find("projection_matrix");
        const glm::dmat4 view = matrix->matrix();
        const auto projection = lens != nullptr ? std::optional(lens->matrix()) : std::nullopt;
        return naming(matrix->where, [&] { set_view_matrix(camera, view, projection); });
    }
    camera.eye = table.require("eye").vector();
    camera.target = table.vector("target", glm::dvec3(0));
    camera.up = table.vector("up", {0, 1, 0});
    camera.mirrored = table.boolean("mirrored", false);
    if (glm::distance(camera.eye, camera.target) < positive.least) {
        throw table.require("eye").error("the camera's eye is at its target", "move one of them");
    }
    if (glm::length(camera.up) < positive.least) throw table.require("up").error("up has no length", "use [0, 1, 0]");
}

void read_intrinsics(const Value& value, Camera& camera) {
    const std::span<const Value> numbers = value.array(4);
    const Intrinsics intrinsics{{numbers[0].number(), numbers[1].number()}, {numbers[2].number(), numbers[3].number()}};
    if (!camera.resolution)
        throw value.error("intrinsics are in pixels", "give the camera resolution = [WIDTH, HEIGHT]");
    naming(value.where, [&] { set_intrinsics(camera, intrinsics, *camera.resolution); });
}

void read_lens(Table& table, Camera& camera) {
    allow_one_of(table, {"fov", "orthographic", "intrinsics", "projection_matrix"});
    for (const std::string_view key : {"fov_axis", "shift", "pixel_aspect"})
        allow_one_of(table, {key, "intrinsics", "projection_matrix"});
    if (table.boolean("panorama", false)) {
        for (const std::string_view key :
             {"fov", "orthographic", "intrinsics", "projection_matrix", "shift", "pixel_aspect", "aperture"})
            table.exclude("panorama", key);
        camera.projection = Projection::panorama;
    } else if (const Value* intrinsics = table.find("intrinsics")) {
        read_intrinsics(*intrinsics, camera);
    } else if (const Value* matrix = table.find("projection_matrix")) {
        const glm::dmat4 projection = matrix->matrix();
        const auto aspect = camera.resolution ? std::optional(aspect_of(*camera.resolution)) : std::nullopt;
        naming(matrix->where, [&] { set_projection_matrix(camera, projection, aspect); });
    } else {
        camera.fov_degrees =
            table.number("fov", 40, {positive.least, 180 - 1e-9, "use degrees, above 0 and below 180"});
        if (const Value* extent = table.find("orthographic")) {
            camera.projection = Projection::orthographic;
            camera.orthographic_extent = extent->number(positive);
        }
        if (const Value* axis = table.find("fov_axis")) camera.fov_axis = axis->as<FovAxis>(fov_axis_names);
        if (const Value* shift = table.find("shift"))
            camera.shift = shift->pair_or_number({-1e6, 1e6, "use shares of the image, such as 0.1"});
        camera.pixel_aspect = table.number("pixel_aspect", 1, positive);
    }
}

}  // namespace

Camera read_camera(const Value& value, const std::string& default_name) {
    Table table(value, "a camera");
    Camera camera{.name = table.text("name", default_name)};
    if (const Value* size = table.find("resolution")) camera.resolution = read_resolution(*size);
    read_lens(table, camera);
    read_pose(table, camera);
    camera.aperture_radius = table.number("aperture", 0, not_negative) / 2;
    if (const Value* focus = table.find("focus")) camera.focus_distance = read_focus(*focus, camera);
    if (camera.aperture_radius > 0 && !camera.focus_distance && table.find("eye") == nullptr)
        throw value.error("a camera that a matrix places has no target to focus on", "give focus with aperture");
    camera.near_clip = table.number("near_clip", camera.near_clip,
                                    camera.projection == Projection::orthographic ? any_number : not_negative);
    table.finish();
    return camera;
}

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
    for (const Setting& setting : all_settings()) {
        const Value* given = setting.key.empty() ? nullptr : table.find(setting.key);
        if (given != nullptr) scene.hints.set(setting, read_setting(*given, setting));
    }
    table.finish();
}

}  // namespace tintype::native
