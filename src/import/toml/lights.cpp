#include "import/toml/lights.h"

#include <fmt/core.h>

#include <glm/ext/matrix_transform.hpp>

#include "import/environment_file.h"
#include "import/image_loader.h"
#include "scene/environments.h"

namespace tintype::native {
namespace {

enum class LightType { point, spot, sun };
constexpr auto light_names = std::to_array<std::string_view>({"point", "spot", "sun"});

constexpr Range sun_size_range{0, 90, "use the sun's diameter in degrees, from 0 to 90"};

glm::vec3 read_brightness(Table& table) {
    const glm::vec3 color = table.color("color", glm::vec3(1), not_negative);
    return color * static_cast<float>(table.number("strength", 1, not_negative));
}

SpotCone read_cone(Table& table, glm::dvec3 position) {
    const glm::dvec3 axis = table.vector("target", glm::dvec3(0)) - position;
    if (glm::length(axis) < positive.least)
        throw table.value().error("the spot light is at its target", "move one of them");
    const double width = table.number("angle", 60, {0.01, 180, "use the cone's full width in degrees, up to 180"});
    const float outer = glm::radians(width / 2), softness = table.number("softness", 0.2, fraction);
    return {.direction = glm::normalize(axis), .inner_angle = outer * (1 - softness), .outer_angle = outer};
}

SunLight read_sun(Table& table) {
    const SkySettings usual;
    const double azimuth = table.number("azimuth", usual.sun_azimuth);
    const double elevation = table.number("elevation", usual.sun_elevation, {-90, 90, "use -90 to 90 degrees"});
    const float diameter = table.number("size", usual.sun_diameter, sun_size_range);
    return {.to_sun = direction_at(azimuth, elevation),
            .irradiance = read_brightness(table),
            .angular_radius = glm::radians(diameter / 2)};
}

SkySettings read_sky(Table& table) {
    const SkySettings usual;
    return {.sun_azimuth = table.number("sun_azimuth", usual.sun_azimuth),
            .sun_elevation = table.number("sun_elevation", usual.sun_elevation, {0, 90, "use 0 to 90 degrees"}),
            .sun_diameter = table.number("sun_size", usual.sun_diameter, sun_size_range),
            .haze = table.number("haze", usual.haze, {0, 0.5, "use a value from 0 (clear) to 0.5 (very hazy)"})};
}

/// The table that a short form stands for.
Value expand_environment(const Value& value) {
    Value entry = value;
    const bool is_color = value.kind != Value::Kind::text || value.string.starts_with('#');
    const bool is_file = value.pixels || (!is_color && value.string.find('.') != std::string::npos);
    entry.key = is_file ? "file" : is_color ? "color" : "type";
    return {.key = value.key, .where = value.where, .children = {entry}};
}

}  // namespace

void add_light(const Value& value, const std::string& default_name, Scene& scene) {
    Table table(value, "a light");
    const auto type = table.require("type").as<LightType>(light_names);
    table.set_subject(fmt::format("a {} light", light_names[static_cast<int>(type)]));
    const std::string name = table.text("name", default_name), group = table.text("light_group", "");
    if (type == LightType::sun) {
        SunLight& sun = scene.suns.emplace_back(read_sun(table));
        sun.name = name;
        sun.light_group = group;
    } else {
        PointLight light{.name = name,
                         .position = table.require("position").vector(),
                         .intensity = read_brightness(table),
                         .light_group = group};
        if (type == LightType::spot) light.cone = read_cone(table, light.position);
        scene.point_lights.push_back(light);
    }
    table.finish();
}

void add_environment(const Value& value, const fs::path& folder, Scene& scene, Warnings& warnings) {
    const Value entries = value.kind == Value::Kind::table ? value : expand_environment(value);
    Table table(entries, "the environment");
    table.exclude("type", "file");
    const glm::vec3 brightness = read_brightness(table);
    const glm::dmat3 turn = glm::rotate(glm::dmat4(1), glm::radians(table.number("rotation", 0)), {0, 1, 0});

    Environment environment;
    if (const Value* type = table.find("type")) {
        std::vector<std::string_view> names;
        for (const Studio& studio : studios()) names.push_back(studio.name);
        names.insert(names.end(), {"sky", "none"});
        const std::string_view name = names[type->choice(names)];
        if (name == "none") {
            environment.radiance = glm::vec3(0);
        } else if (name == "sky") {
            Sky sky = make_sky(read_sky(table));
            sky.sun.to_sun = turn * sky.sun.to_sun;
            sky.sun.irradiance *= brightness;
            scene.suns.push_back(sky.sun);
            environment = std::move(sky.environment);
        } else {
            environment = find_studio(name)->make();
        }
    }
    environment.light_group = table.text("light_group", "");
    table.finish();

    const Value* name = table.find("file");
    if (name != nullptr && name->pixels) {
        environment.image = to_float(*name->pixels, true);
    } else if (name != nullptr) {
        const auto file = locate_source(scene, folder, name->text(), name->where, warnings);
        if (!file) {
            throw name->error(fmt::format("the environment \"{}\" is missing", name->string),
                              "give its path from the scene's folder");
        }
        environment.image = read_environment_image(*file, warnings);
    }
    environment.radiance *= brightness;
    environment.to_world = turn;
    scene.environment = std::move(environment);
}

}  // namespace tintype::native
