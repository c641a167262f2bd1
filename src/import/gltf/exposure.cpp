#include "import/gltf/exposure.h"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <numbers>

#include "scene/geometry/measure.h"
#include "scene/geometry/mesh_ops.h"

namespace tintype::gltf {
namespace {

using std::numbers::pi;

struct Probe {
    glm::dvec3 position, normal;
    double reflectance = 1;
    double weight = 1;  // its share of the picture
    double radiance = 0;
};

/// The running total of a mesh's areas, triangle by triangle.
std::vector<double> cumulative_areas(const Mesh& mesh) {
    std::vector<double> totals;
    totals.reserve(mesh.triangles.size());
    double total = 0;
    for (const glm::uvec3 t : mesh.triangles) {
        const glm::dvec3 a = mesh.positions[t.x], b = mesh.positions[t.y], c = mesh.positions[t.z];
        totals.push_back(total += glm::length(glm::cross(b - a, c - a)) / 2);
    }
    return totals;
}

/// The item of a running total in which `u`, from 0 to 1, falls.
size_t pick(const std::vector<double>& totals, double u) {
    return std::lower_bound(totals.begin(), totals.end() - 1, u * totals.back()) - totals.begin();
}

bool transmits(const Lobe& lobe) {
    const LobeKind kind = lobe.model.kind;
    return kind == LobeKind::thin_transmission || kind == LobeKind::diffuse_transmission ||
           kind == LobeKind::refraction;
}

bool is_see_through(const Material& material) {
    const bool blends = !material.opacity_cutoff && (material.opacity.texture != none || material.opacity.factor.x < 1);
    return blends || std::ranges::any_of(material.lobes, transmits);
}

double largest(glm::vec3 color) { return std::max({color.r, color.g, color.b}); }

/// Of a grid of texels.
double mean_of(const ByteImage& image) {
    constexpr int side = 16;
    double sum = 0;
    for (int i = 0; i < side * side; ++i) {
        const glm::ivec2 at = (2 * glm::ivec2(i % side, i / side) + 1) * image.size / (2 * side);
        sum += srgb_to_linear(largest(image.at(at.x, at.y)) / 255);
    }
    return sum / (side * side);
}

/// The brightness of the base colour, which the last lobe has.
double reflectance_of(const Scene& scene, const Material& material) {
    constexpr double blackest = 0.05;  // even black paint has highlights
    if (material.lobes.empty()) return blackest;
    const Lobe& base = material.lobes.back();
    const Input& color = base.model.kind == LobeKind::reflection ? base.f0 : base.color;
    const auto* map = color.texture == none ? nullptr : std::get_if<ImageTexture>(&scene.textures[color.texture]);
    const auto* image = map == nullptr ? nullptr : std::get_if<ByteImage>(&*scene.images[map->image]);
    return std::max(largest(color.factor) * (image == nullptr ? 1 : mean_of(*image)), blackest);
}

/// Spread evenly over the opaque surfaces (bulbs and lampshades are meant to be too bright), exactly so where objects
/// are scaled alike on all axes.
std::vector<Probe> scatter_probes(const Scene& scene, int count) {
    std::vector<std::vector<double>> triangle_totals;
    triangle_totals.reserve(scene.meshes.size());
    for (const Mesh& mesh : scene.meshes) triangle_totals.push_back(cumulative_areas(mesh));
    const auto has_triangles = [&](const Object& object) {
        return object.mesh != unit_sphere && !triangle_totals[object.mesh].empty() &&
               !is_bare_lamp(scene.materials[object.material]);
    };
    std::vector<double> object_totals;
    object_totals.reserve(scene.objects.size());
    double total = 0;
    for (const Object& object : scene.objects) {
        const double scale = std::cbrt(glm::determinant(object.to_world));
        object_totals.push_back(total +=
                                has_triangles(object) ? triangle_totals[object.mesh].back() * scale * scale : 0);
    }

    std::vector<double> reflectances;
    reflectances.reserve(scene.materials.size());
    for (const Material& material : scene.materials) reflectances.push_back(reflectance_of(scene, material));

    const bool has_opaque = !std::ranges::all_of(scene.materials, is_see_through);
    std::vector<Probe> probes;
    for (int i = 0; i < count; ++i) {
        const glm::dvec3 u = glm::fract(glm::sqrt(glm::dvec3(2, 3, 5)) * (i + 0.5));  // a Kronecker sequence
        const Object& object = scene.objects[pick(object_totals, (i + 0.5) / count)];
        if (!has_triangles(object) || (has_opaque && is_see_through(scene.materials[object.material]))) continue;
        const Mesh& mesh = scene.meshes[object.mesh];
        const glm::uvec3 triangle = mesh.triangles[pick(triangle_totals[object.mesh], u.x)];
        const auto corner = [&](int k) -> glm::dvec3 {
            return object.to_world * glm::dvec4(mesh.positions[triangle[k]], 1);
        };
        const glm::dvec3 a = corner(0), b = corner(1), c = corner(2), across = glm::cross(b - a, c - a);
        if (glm::length(across) == 0) continue;
        probes.push_back(
            {glm::mix(a, glm::mix(b, c, u.z), std::sqrt(u.y)), glm::normalize(across), reflectances[object.material]});
    }
    return probes;
}

/// A surface that only emits, taken as a disk of the same outline.
struct Lamp {
    glm::dvec3 center;
    double radiance, area = 0;
    glm::dvec3 facing{0};  // the sum of its areas times their normals, which is zero if it is closed

    double irradiance_at(const Probe& probe) const {
        const glm::dvec3 offset = probe.position - center, along = unit_or_zero(offset);
        const double outline = std::max(glm::dot(facing, along), 0.0) + (area - glm::length(facing)) / 4;
        if (!(outline > 0)) return 0;
        return radiance * outline * std::abs(glm::dot(along, probe.normal)) / (glm::dot(offset, offset) + area / pi);
    }
};

std::vector<Lamp> lamps_of(const Scene& scene) {
    std::vector<Lamp> lamps;
    for (const Object& object : scene.objects) {
        if (!is_bare_lamp(scene.materials[object.material])) continue;
        Lamp& lamp =
            lamps.emplace_back(Lamp{object.to_world[3], largest(scene.materials[object.material].emission.factor)});
        const glm::dmat3 axes(object.to_world);
        if (object.mesh == unit_sphere) {
            lamp.area = 4 * pi * std::pow(std::abs(glm::determinant(axes)), 2 / 3.0);
            continue;
        }
        const Mesh& mesh = scene.meshes[object.mesh];
        for (const glm::uvec3 t : mesh.triangles) {
            const auto side = [&](uint32_t to) { return axes * glm::dvec3(mesh.positions[to] - mesh.positions[t.x]); };
            const glm::dvec3 across = glm::cross(side(t.y), side(t.z)) / 2.0;
            lamp.area += glm::length(across);
            lamp.facing += glm::determinant(axes) < 0 ? -across : across;
        }
    }
    return lamps;
}

/// On both sides together.
double irradiance_at(const Scene& scene, std::span<const Lamp> lamps, const Probe& probe) {
    double sum = 0;
    for (const Lamp& lamp : lamps) sum += lamp.irradiance_at(probe);
    for (const SunLight& sun : scene.suns)
        sum += largest(sun.irradiance) * std::abs(glm::dot(sun.to_sun, probe.normal));
    for (const PointLight& light : scene.point_lights) {
        const double distance = glm::distance(probe.position, light.position);
        if (distance == 0 || (light.range && distance > *light.range)) continue;
        const glm::dvec3 along = (probe.position - light.position) / distance;
        if (light.cone && glm::dot(along, light.cone->direction) < std::cos(light.cone->outer_angle)) continue;
        sum += largest(light.intensity) * std::abs(glm::dot(along, probe.normal)) / (distance * distance);
    }
    return sum;
}

/// Keeps all the probes if the camera sees none of them.
std::vector<Probe> seen_by(const Camera& camera, const std::vector<Probe>& probes) {
    const CameraAxes axes = axes_of(camera);
    const glm::dvec2 half = half_extent(camera, camera.aspect.value_or(16.0 / 9));
    std::vector<Probe> seen;
    for (Probe probe : probes) {
        const glm::dvec3 offset = probe.position - camera.eye;
        const double depth = glm::dot(offset, axes.forward);
        const double spread = camera.projection == Projection::perspective ? depth : 1;
        if (depth <= 0 || std::abs(glm::dot(offset, axes.right)) > half.x * spread ||
            std::abs(glm::dot(offset, axes.up)) > half.y * spread) {
            continue;
        }
        probe.weight = 1 / (spread * spread);
        seen.push_back(probe);
    }
    return seen.empty() ? probes : seen;
}

/// The radiance that `share` of the picture stays below.
double percentile(std::vector<Probe> probes, double share) {
    std::ranges::sort(probes, {}, &Probe::radiance);
    std::vector<double> totals;
    totals.reserve(probes.size());
    double total = 0;
    for (const Probe& probe : probes) totals.push_back(total += probe.weight);
    return probes[pick(totals, share)].radiance;
}

}  // namespace

std::optional<float> exposure_for_lights(const Scene& scene) {
    const std::vector<Lamp> lamps = lamps_of(scene);
    if (scene.objects.empty() || (scene.suns.empty() && scene.point_lights.empty() && lamps.empty()))
        return std::nullopt;
    std::vector<Probe> probes = scatter_probes(scene, 4096);
    if (!scene.cameras.empty()) probes = seen_by(scene.cameras.front(), probes);
    for (Probe& probe : probes) probe.radiance = irradiance_at(scene, lamps, probe) * probe.reflectance / pi;
    std::erase_if(probes, [](const Probe& probe) { return probe.radiance == 0; });
    if (probes.empty()) return std::nullopt;

    // What lies right beside a bulb may burn out, rather than leave the rest dark. Tone curves absorb two stops more.
    constexpr double highlight = 2, widest_contrast = 3, most_stops = 48, faintest_left_alone = 4;
    const double bright = std::min(percentile(probes, 0.95), widest_contrast * percentile(probes, 0.5));
    const double stops = std::clamp(std::round(std::log2(highlight / bright)), -most_stops, most_stops);
    if (stops < -2) return static_cast<float>(stops);
    const auto glows = [](const Material& material) { return emits(material) && !is_bare_lamp(material); };
    const bool faint = stops > faintest_left_alone && std::ranges::none_of(scene.materials, glows);
    return faint ? std::optional(static_cast<float>(stops)) : std::nullopt;
}

}  // namespace tintype::gltf
