#include "import/pbrt/lights.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <glm/trigonometric.hpp>
#include <numbers>

#include "import/environment_file.h"
#include "import/pbrt/colors.h"
#include "import/pbrt/sky.h"
#include "import/spectra.h"
#include "scene/geometry/mesh_ops.h"

namespace tintype::pbrt {
namespace {

using std::numbers::pi;

constexpr int max_sky_images = 16;  // each is decoded and resampled

/// The parameter `name`, or white, times the light's scale.
glm::dvec3 read_emission(const Entity& light, std::string_view name, const Context& context) {
    const Parameter* color = light.find(name);
    return (color != nullptr ? light_color(*color, context) : glm::dvec3(1)) * light.number("scale", 1, not_negative);
}

/// If the parameter `name` asks for a total, the factor that gives it to a light whose total is now `present`.
double factor_to_reach(const Entity& light, std::string_view name, double present) {
    const double wanted = light.number(name, -1);
    return wanted > 0 && present > 0 ? wanted / present : 1;
}

/// In Rec. 709, finite and not negative. Empty if the light names no file, or one that is missing.
FloatImage read_light_image(const Entity& light, const Context& context) {
    const std::string name = light.text("filename");
    if (name.empty()) return {};
    const std::optional<fs::path> file = context.locate(name, light.where);
    if (!file) {
        context.warnings.add(light.problem(fmt::format("names \"{}\", which is missing, and is plain white", name),
                                           "put it beside the scene or correct the name"));
        return {};
    }
    FloatImage image = read_environment_image(*file, context.warnings, std::nullopt);
    for (glm::vec4& texel : image.pixels) texel = glm::min(texel, 1e30f);
    return image;
}

glm::dvec3 mean_color(const FloatImage& image) {
    glm::dvec3 sum(0);
    for (const glm::vec4 texel : image.pixels) sum += glm::dvec3(texel);
    return image.pixels.empty() ? glm::dvec3(1) : sum / static_cast<double>(image.pixels.size());
}

/// From "from" to "to", in the world.
glm::dvec3 read_direction(const Entity& light) {
    const glm::dvec3 direction = glm::dmat3(light.transform) * (light.point("to", {0, 0, 1}) - light.point("from", {}));
    if (glm::length(direction) > 0) return glm::normalize(direction);
    throw Error(light.problem("has no direction", R"(make "from" and "to" differ)"));
}

SpotCone read_cone(const Entity& light) {
    const double outer = light.number("coneangle", 30, {0, 180}),
                 fade = light.number("conedeltaangle", 5, not_negative);
    return {read_direction(light), static_cast<float>(glm::radians(std::max(outer - fade, 0.0))),
            static_cast<float>(glm::radians(outer)), SpotFalloff::cosine_smoothstep};
}

/// The round beam with the solid angle of a projector's frustum, whose field of view spans the image's shorter axis.
SpotCone projector_cone(const Entity& light, glm::dvec2 size) {
    const double tangent = std::tan(glm::radians(light.number("fov", 90, {1e-6, 179.99})) / 2);
    const glm::dvec2 sines = glm::sin(glm::atan(tangent * size / std::min(size.x, size.y)));
    const auto angle = static_cast<float>(std::acos(1 - 2 * std::asin(sines.x * sines.y) / pi));
    return {read_direction(light), 0.99f * angle, angle, SpotFalloff::cosine_smoothstep};
}

PointLight read_point_light(const Entity& light, glm::dvec3 gain, const Context& context) {
    PointLight point{.name = light.type, .position = light.transform * glm::dvec4(light.point("from", {}), 1)};
    if (glm::length(point.position) > max_coordinate) throw Error(light.problem("lies beyond 1e18", "move it"));
    glm::dvec3 pattern(1);
    if (light.type == "spot") {
        point.cone = read_cone(light);
    } else if (light.type != "point") {
        context.warnings.add(light.problem("shines evenly, with the mean of its image"));
        const FloatImage image = read_light_image(light, context);
        pattern = mean_color(image);
        if (light.type == "goniometric") pattern = glm::dvec3(luminance_of(pattern));
        if (light.type == "projection") point.cone = projector_cone(light, glm::max(image.size, 1));
    }
    const double solid_angle =
        point.cone ? pi * (2 - std::cos(double{point.cone->inner_angle}) - std::cos(double{point.cone->outer_angle}))
                   : 4 * pi;
    const double factor = factor_to_reach(light, "power", solid_angle * luminance_of(pattern));
    point.intensity = checked_color(gain * read_emission(light, "I", context) * pattern * factor, light);
    return point;
}

SunLight read_sun(const Entity& light, glm::dvec3 gain, const Context& context) {
    const glm::dvec3 irradiance = read_emission(light, "L", context) * factor_to_reach(light, "illuminance", 1);
    return {
        .name = light.type, .to_sun = -read_direction(light), .irradiance = checked_color(gain * irradiance, light)};
}

Sky read_sky(const Entity& light, glm::dvec3 gain, const Context& context) {
    if (light.has("portal")) context.warnings.add(light.problem("shines from everywhere, not only through its portal"));
    Sky sky{.image = read_light_image(light, context), .to_world = light.transform};
    sky.is_equirectangular = light.flag("equirectangular", false) && !sky.image.pixels.empty();
    if (!sky.is_equirectangular && sky.image.size.x != sky.image.size.y) {
        throw Error(light.problem("has an image that is not square", "convert it with pbrt's imgtool makeequiarea"));
    }
    const bool measure = !sky.image.pixels.empty() && light.number("illuminance", -1) > 0;
    if (measure) context.warnings.note(Correction::pbrt_sky_illuminance);
    const double factor = factor_to_reach(light, "illuminance", measure ? illuminance_of(sky.image) : pi);
    sky.radiance = checked_color(gain * read_emission(light, "L", context) * factor, light);
    return sky;
}

}  // namespace

void add_lights(std::span<const Entity> lights, glm::dvec3 gain, const Context& context) {
    int sky_images = 0;
    for (const Entity& light : lights) {
        const int most = light.has("equirectangular") ? 1 : max_sky_images;
        if (light.type != "infinite" || !light.has("filename") || ++sky_images <= most) continue;
        throw Error(light.problem(fmt::format("is one of more than {} that have an image", most),
                                  "add them together into one"));
    }

    std::vector<Sky> skies;
    for (const Entity& light : lights) {
        const std::initializer_list<std::string_view> types{"point",      "spot",    "goniometric",
                                                            "projection", "distant", "infinite"};
        if (std::ranges::count(types, light.type) == 0) throw light.unknown_type(types);
        check_transform(light.transform, light.where.text());
        if (light.type == "infinite") {
            skies.push_back(read_sky(light, gain, context));
        } else if (light.type == "distant") {
            context.scene.suns.push_back(read_sun(light, gain, context));
        } else {
            context.scene.point_lights.push_back(read_point_light(light, gain, context));
        }
        light.warn_of_unused(context.warnings);
    }
    if (!skies.empty()) context.scene.environment = to_environment(skies);
}

AreaLight read_area_light(const Entity& light, glm::dvec3 gain, Textures& textures, const Context& context) {
    if (light.type != "diffuse") throw light.unknown_type({"diffuse"});
    AreaLight area{.both_sides = light.flag("twosided", false), .by_power = light.number("power", -1) > 0};
    const double luminance = area.by_power ? luminance_of(mean_color(read_light_image(light, context))) : 1;
    const double factor = factor_to_reach(light, "power", (area.both_sides ? 2 : 1) * pi * luminance);
    area.radiance = {checked_color(gain * read_emission(light, "L", context) * factor, light),
                     textures.image_file(light, "filename", Texels::light, Wrap::clamp)};
    light.warn_of_unused(context.warnings);
    return area;
}

}  // namespace tintype::pbrt
