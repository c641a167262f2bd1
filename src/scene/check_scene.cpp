#include "scene/check_scene.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <limits>
#include <optional>
#include <string_view>

#include "core/error.h"
#include "scene/geometry/mesh_ops.h"
#include "scene/light_groups.h"

namespace tintype {
namespace {

/// Worded to follow the name of a part.
using Fault = std::optional<std::string>;

constexpr const char* not_finite = "has a number that is too large or not finite";
constexpr const char* dangling = "refers to a part that the scene lacks";

// Whether every number in a value will fit a float.

bool finite(double value) { return std::abs(value) <= std::numeric_limits<float>::max(); }

template <glm::length_t Size, class Number>
bool finite(glm::vec<Size, Number> vector) {
    bool all = true;
    for (int i = 0; i < Size; ++i) all &= finite(vector[i]);
    return all;
}

template <glm::length_t Columns, glm::length_t Rows, class Number>
bool finite(const glm::mat<Columns, Rows, Number>& matrix) {
    bool all = true;
    for (int i = 0; i < Columns; ++i) all &= finite(matrix[i]);
    return all;
}

template <class Value>
bool finite(const std::optional<Value>& value) {
    return !value || finite(*value);
}

template <class Value>
bool finite(const std::vector<Value>& values) {
    return std::ranges::all_of(values, [](const Value& value) { return finite(value); });
}

Fault unless_finite(const auto&... values) { return (finite(values) && ...) ? Fault() : not_finite; }

bool absent_or_below(uint32_t index, size_t count) { return index == none || index < count; }

/// The first `textures` of the scene's may be used.
Fault fault_in(const std::vector<Input>& inputs, size_t textures) {
    for (const Input& input : inputs) {
        if (!finite(input.factor)) return not_finite;
        if (!absent_or_below(input.texture, textures)) return dangling;
    }
    return std::nullopt;
}

Fault fault_in(const Texture& texture, size_t index, const Scene& scene) {
    if (const auto* image = std::get_if<ImageTexture>(&texture)) {
        return absent_or_below(image->image, scene.images.size()) ? unless_finite(image->mapping.transform) : dangling;
    }
    if (const auto* checker = std::get_if<CheckerTexture>(&texture)) return unless_finite(checker->mapping.transform);
    if (const auto* product = std::get_if<ProductTexture>(&texture)) return fault_in({product->a, product->b}, index);
    if (const auto* mix = std::get_if<MixTexture>(&texture)) return fault_in({mix->a, mix->b, mix->amount}, index);
    return std::nullopt;
}

void list_inputs(const Relief& relief, std::vector<Input>& inputs) {
    inputs.insert(inputs.end(), {{glm::vec3(relief.normal_scale, 1), relief.normal_map}, relief.height});
}

Fault fault_in(const Material& material, size_t index, const Scene& scene) {
    std::vector<Input> inputs{material.emission, material.opacity, material.opacity_cutoff.value_or(0)};
    list_inputs(material.relief, inputs);
    if (const std::optional<MaterialChoice>& choice = material.choice) {
        if (choice->first >= index || choice->second >= index) return dangling;
        inputs.push_back(choice->amount);
    }
    for (const Lobe& lobe : material.lobes) {
        const LobeModel& model = lobe.model;
        inputs.insert(
            inputs.end(),
            {lobe.weight, lobe.color, lobe.transmission, lobe.f0, lobe.eta, lobe.k, lobe.roughness,
             lobe.roughness_v.value_or(0), lobe.anisotropy, Input(lobe.tangent_rotation, lobe.tangent_map),
             lobe.film_weight, lobe.film_thickness, model.ior, model.dispersion, model.film_ior, model.coat_thickness});
        if (lobe.relief) list_inputs(*lobe.relief, inputs);
    }
    return fault_in(inputs, scene.textures.size());
}

/// An infinite coefficient is just opaque.
Fault fault_in(const Medium& medium, size_t /*index*/, const Scene& /*scene*/) {
    for (int i = 0; i < 3; ++i) {
        if (!(medium.absorption[i] >= 0 && medium.scattering[i] >= 0))
            return "has a coefficient below 0 or not a number";
    }
    return unless_finite(medium.anisotropy);
}

Fault fault_in(const Mesh& mesh, size_t /*index*/, const Scene& /*scene*/) {
    const size_t count = mesh.positions.size();
    const auto fits = [&](const auto& values) { return values.empty() || values.size() == count; };
    if (!fits(mesh.normals) || !fits(mesh.tangents) || !fits(mesh.colors) || !fits(mesh.radii) ||
        !std::ranges::all_of(mesh.uvs, fits)) {
        return "has an attribute for only some of its vertices";
    }
    const auto is_stray = [&](glm::uvec3 corners) { return std::max({corners.x, corners.y, corners.z}) >= count; };
    if (std::ranges::any_of(mesh.triangles, is_stray)) return "has a triangle with a vertex that it lacks";
    if (!std::ranges::all_of(mesh.uvs, [](const auto& uvs) { return finite(uvs); })) return not_finite;
    return unless_finite(mesh.positions, mesh.normals, mesh.tangents, mesh.colors, mesh.radii);
}

Fault fault_in(const Object& object, size_t /*index*/, const Scene& scene) {
    const MediumBoundary media = object.media.value_or(MediumBoundary{});
    if ((object.mesh != unit_sphere && object.mesh >= scene.meshes.size()) ||
        object.material >= scene.materials.size() || !absent_or_below(media.inside, scene.media.size()) ||
        !absent_or_below(media.outside.value_or(none), scene.media.size())) {
        return dangling;
    }
    const std::optional<std::string_view> fault = transform_fault(object.to_world);
    return fault ? Fault(fmt::format("has a transform that {}", *fault)) : std::nullopt;
}

Fault unless_direction(glm::dvec3 direction) {
    return finite(glm::normalize(direction)) ? Fault() : "has no direction";
}

Fault fault_in(const PointLight& light, size_t /*index*/, const Scene& /*scene*/) {
    const SpotCone cone = light.cone.value_or(SpotCone{});
    if (!(glm::length(light.position) <= 2 * max_coordinate)) return not_finite;  // its distance is squared
    if (Fault fault = unless_direction(cone.direction)) return fault;
    return unless_finite(light.intensity, cone.inner_angle, cone.outer_angle, cone.warp, 1 / light.range.value_or(1));
}

Fault fault_in(const SunLight& sun, size_t /*index*/, const Scene& /*scene*/) {
    if (Fault fault = unless_direction(sun.to_sun)) return fault;
    return unless_finite(sun.irradiance, sun.angular_radius);
}

Fault fault_in(const Camera& camera, size_t /*index*/, const Scene& /*scene*/) {
    if (Fault fault = unless_direction(camera.target - camera.eye)) return fault;
    if (!(camera.fov_degrees > 0 && camera.fov_degrees < 180)) return "has a field of view outside 0 to 180 degrees";
    constexpr double longest = 1e30;  // that a saved render may have
    for (const double length :
         {glm::length(camera.eye), glm::length(camera.target), glm::length(camera.up), camera.orthographic_extent,
          camera.aperture_radius, camera.focus_distance.value_or(0), camera.near_clip}) {
        if (!(std::abs(length) <= longest)) return not_finite;
    }
    return unless_finite(camera.aspect, camera.shift, camera.pixel_aspect);
}

Fault fault_in(const Environment& environment) {
    glm::vec3 brightest(1);
    for (const glm::vec4& texel : environment.image.pixels) {
        if (!finite(glm::vec3(texel))) return not_finite;
        brightest = glm::max(brightest, glm::vec3(texel));
    }
    return unless_finite(brightest * environment.radiance * environment.strength, environment.to_world);
}

template <class Part>
void check_each(const std::vector<Part>& parts, std::string_view kind, const Scene& scene, const std::string& where) {
    for (size_t i = 0; i < parts.size(); ++i) {
        const Fault fault = fault_in(parts[i], i, scene);
        if (!fault) continue;
        std::string name = std::to_string(i);
        if constexpr (requires { parts[i].name; }) {
            if (!parts[i].name.empty()) name = fmt::format("\"{}\"", parts[i].name);
        }
        throw Error({where, fmt::format("the {} {} {}", kind, name, *fault), "correct or remove it"});
    }
}

}  // namespace

void check_scene(const Scene& scene, const std::string& where) {
    check_each(scene.textures, "texture", scene, where);
    check_each(scene.materials, "material", scene, where);
    check_each(scene.media, "medium", scene, where);
    check_each(scene.meshes, "mesh", scene, where);
    check_each(scene.objects, "object", scene, where);
    check_each(scene.point_lights, "light", scene, where);
    check_each(scene.suns, "sun", scene, where);
    check_each(scene.cameras, "camera", scene, where);
    if (const Fault fault = scene.environment ? fault_in(*scene.environment) : std::nullopt) {
        throw Error({where, "the environment " + *fault, "correct or remove it"});
    }
    scene.hints.check(where);
    naming(where, [&] { check_light_groups(scene); });
    if (!absent_or_below(scene.camera_medium.value_or(none), scene.media.size())) {
        throw Error({where, fmt::format("the camera {}", dangling), "correct or remove its medium"});
    }
}

}  // namespace tintype
