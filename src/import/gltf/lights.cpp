#include "import/gltf/lights.h"

#include <fmt/core.h>

#include <glm/geometric.hpp>
#include <numbers>

#include "import/gltf/values.h"

namespace tintype::gltf {
namespace {

SpotCone read_cone(const Json& spot, glm::dvec3 direction, const ValueReader& values) {
    const float outer = values.number(spot["outerConeAngle"], std::numbers::pi / 4, {0, std::numbers::pi / 2});
    return {.direction = direction,
            .inner_angle = values.number(spot["innerConeAngle"], 0, {0, outer}),
            .outer_angle = outer,
            .falloff = SpotFalloff::cosine_squared};
}

}  // namespace

void add_light(const Json& source, const glm::dmat4& to_world, Scene& scene, Warnings& warnings) {
    const ValueReader values(warnings);
    const std::string name(source["name"].text(""));
    const std::string_view type = source["type"].text();
    const glm::vec3 strength =
        values.color(source["color"], 1, non_negative) * values.number(source["intensity"], 1, non_negative);
    const glm::dvec3 back = to_world[2];

    if (type != "point" && !(glm::length(back) > 0)) {
        warnings.add(source.problem("a light that is scaled to nothing has no direction and is left out"));
    } else if (type == "directional") {
        scene.suns.push_back({.name = name, .to_sun = glm::normalize(back), .irradiance = strength});
    } else if (type == "point" || type == "spot") {
        PointLight light{.name = name, .position = to_world[3], .intensity = strength};
        if (type == "spot") light.cone = read_cone(source["spot"], -glm::normalize(back), values);
        if (const float range = values.number(source["range"], 0, {0, 1e38}); range > 0) light.range = range;
        scene.point_lights.push_back(light);
    } else {
        warnings.add(source.problem(fmt::format("a light of type \"{}\" is left out", type)));
    }
}

}  // namespace tintype::gltf
