#include "scene/geometry/solids.h"

#include <algorithm>
#include <glm/geometric.hpp>
#include <numbers>

#include "scene/geometry/measure.h"

namespace tintype {
namespace {

bool is_refraction(const Lobe& lobe) { return lobe.model.kind == LobeKind::refraction; }

bool is_shaded_flat(const Mesh& mesh, glm::uvec3 corners, glm::dvec3 across) {
    const auto is_upright = [&](uint32_t corner) {
        const glm::dvec3 normal(mesh.normals[corner]);
        return glm::length(glm::cross(normal, across)) <= 1e-3 * glm::length(normal) * glm::length(across);
    };
    return mesh.normals.empty() || (is_upright(corners.x) && is_upright(corners.y) && is_upright(corners.z));
}

}  // namespace

bool refracts(const Material& material) { return std::ranges::any_of(material.lobes, is_refraction); }

// By the divergence theorem, the normals of a closed surface add up to nothing, and their moments to its volume times
// the identity. Unlike a search for open edges, that test is not upset by seams, T-junctions or a missing sliver.
ShapeSurvey::Shape ShapeSurvey::measure(const Mesh& mesh) {
    Bounds bounds;
    for (const glm::vec3 position : mesh.positions) bounds.include(position);
    const auto corner = [&](uint32_t index) { return glm::dvec3(mesh.positions[index]) - bounds.center(); };

    glm::dvec3 normals(0);
    glm::dmat3 moments(0);
    double area = 0, flat_area = 0;
    for (const glm::uvec3 triangle : mesh.triangles) {
        const glm::dvec3 a = corner(triangle.x), b = corner(triangle.y), c = corner(triangle.z);
        const glm::dvec3 across = glm::cross(b - a, c - a) / 2.0;
        normals += across;
        moments += glm::outerProduct((a + b + c) / 3.0, across);
        area += glm::length(across);
        if (is_shaded_flat(mesh, triangle, across)) flat_area += glm::length(across);
    }

    const double volume = (moments[0][0] + moments[1][1] + moments[2][2]) / 3;
    const glm::dmat3 excess = moments - glm::dmat3(volume);
    const double misfit = std::max({glm::length(excess[0]), glm::length(excess[1]), glm::length(excess[2])});
    const bool is_closed = glm::length(normals) < 1e-3 * area && misfit < 0.02 * std::abs(volume) &&
                           std::abs(volume) > 1e-9 * area * bounds.radius();
    const glm::dvec3 box = bounds.upper - bounds.lower;
    return {is_closed ? volume * std::abs(volume) / (box.x * box.y * box.z) : 0, 2 * flat_area > area};
}

ShapeSurvey::Shape ShapeSurvey::shape_of(const Scene& scene, MeshId mesh) {
    constexpr double ball = 4 * std::numbers::pi / 3;
    if (mesh == unit_sphere) return {ball * ball / 8, false};
    const auto [entry, is_new] = shapes_.try_emplace(mesh);
    if (is_new) entry->second = measure(scene.meshes[mesh]);
    return entry->second;
}

std::optional<Solid> ShapeSurvey::solid_of(const Scene& scene, const Object& object) {
    const Material& material = scene.materials[object.material];
    const auto lobe = std::ranges::find_if(material.lobes, is_refraction);
    if (lobe == material.lobes.end() || lobe->ior_is_relative || is_cut_out(material)) return std::nullopt;
    if (object.media && object.media->outside) return std::nullopt;
    const double bulk = shape_of(scene, object.mesh).bulk * (object.inside_out ? -1 : 1) *
                        std::abs(glm::determinant(glm::dmat3(object.to_world)));
    if (!(bulk > 0)) return std::nullopt;
    return Solid{lobe->model.ior, object.media ? object.media->inside : none, bulk};
}

bool ShapeSurvey::is_flat(const Scene& scene, const Object& object) { return shape_of(scene, object.mesh).is_flat; }

bool may_have_touching_solids(const Scene& scene) {
    ShapeSurvey shapes;
    std::vector<size_t> solids;
    for (size_t i = 0; i < scene.objects.size(); ++i) {
        if (scene.objects[i].visible && shapes.solid_of(scene, scene.objects[i])) solids.push_back(i);
    }
    constexpr size_t most_pairs = 10'000'000;
    if (solids.empty() || solids.size() * scene.objects.size() > most_pairs) return !solids.empty();

    const std::vector<Bounds> mesh_bounds = bounds_of_meshes(scene);
    std::vector<Bounds> boxes(scene.objects.size());
    for (size_t i = 0; i < boxes.size(); ++i) include_object(boxes[i], scene.objects[i], mesh_bounds);
    for (const size_t i : solids) {
        const double rounding = 1e-6 * boxes[i].radius();
        const bool has_flat_faces = shapes.is_flat(scene, scene.objects[i]);
        for (size_t j = 0; j < boxes.size(); ++j) {
            const glm::dvec3 shared =
                glm::min(boxes[i].upper, boxes[j].upper) - glm::max(boxes[i].lower, boxes[j].lower);
            const double depth = std::min({shared.x, shared.y, shared.z});
            if (i == j || !scene.objects[j].visible || !(depth >= -rounding)) continue;
            const bool is_filled = scene.objects[j].media || std::ranges::binary_search(solids, j);
            if (depth > rounding ? is_filled : has_flat_faces) return true;
        }
    }
    return false;
}

}  // namespace tintype
