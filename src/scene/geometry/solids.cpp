#include "scene/geometry/solids.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/geometric.hpp>
#include <numbers>

#include "scene/geometry/enclosure.h"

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

bool is_mostly_flat(const Mesh& mesh) {
    double lead = 0;  // of the area that is shaded flat over the rest
    for (const glm::uvec3 triangle : mesh.triangles) {
        const glm::dvec3 a(mesh.positions[triangle.x]), b(mesh.positions[triangle.y]), c(mesh.positions[triangle.z]);
        const glm::dvec3 across = glm::cross(b - a, c - a);
        lead += is_shaded_flat(mesh, triangle, across) ? glm::length(across) : -glm::length(across);
    }
    return lead > 0;
}

double box_volume(const Piece& piece) {
    const glm::dvec3 size = piece.bounds.upper - piece.bounds.lower;
    return size.x * size.y * size.z;
}

/// It is negative if they are apart.
double depth_of_overlap(const Bounds& a, const Bounds& b) {
    const glm::dvec3 shared = glm::min(a.upper, b.upper) - glm::max(a.lower, b.lower);
    return std::min({shared.x, shared.y, shared.z});
}

constexpr size_t most_pairs = 10'000'000;

bool may_touch(const std::vector<Piece>& pieces) {
    if (pieces.size() * pieces.size() > most_pairs) return true;
    for (size_t i = 0; i < pieces.size(); ++i) {
        for (size_t j = 0; j < i; ++j) {
            if (depth_of_overlap(pieces[i].bounds, pieces[j].bounds) >= 0) return true;
        }
    }
    return false;
}

}  // namespace

bool refracts(const Material& material) { return std::ranges::any_of(material.lobes, is_refraction); }

bool may_be_solid(const Scene& scene, const Object& object) {
    const Material& material = scene.materials[object.material];
    const auto lobe = std::ranges::find_if(material.lobes, is_refraction);
    return lobe != material.lobes.end() && !lobe->ior_is_relative && !is_cut_out(material) &&
           !(object.media && object.media->outside);
}

ShapeSurvey::Shape ShapeSurvey::measure(const Mesh& mesh) {
    if (mesh.is_cloud()) return {std::numbers::pi / 6, glm::dvec3(2 * std::ranges::max(mesh.radii)), true};
    const Enclosure whole = enclosure_of(mesh);
    if (!whole.is_closed) return {};
    std::vector<Piece> pieces = pieces_of(mesh);
    std::erase_if(pieces, [&](const Piece& piece) { return !(piece.volume * whole.volume > 0); });  // the cavities
    double boxes = 0;
    for (const Piece& piece : pieces) boxes += box_volume(piece);
    if (boxes < 0.99 * std::abs(whole.volume)) {  // its faces do not share their corners, so they are no pieces
        pieces.assign(1, {});
        for (const glm::vec3 position : mesh.positions) pieces.front().bounds.include(position);
        boxes = box_volume(pieces.front());
    }
    const Bounds largest = std::ranges::max(pieces, {}, box_volume).bounds;
    return {whole.volume / boxes, largest.upper - largest.lower, may_touch(pieces)};
}

ShapeSurvey::Shape ShapeSurvey::shape_of(const Scene& scene, MeshId mesh) {
    if (mesh == unit_sphere) return {std::numbers::pi / 6, glm::dvec3(2)};
    const auto [entry, is_new] = shapes_.try_emplace(mesh);
    if (is_new) entry->second = measure(scene.meshes[mesh]);
    return entry->second;
}

std::optional<Solid> ShapeSurvey::solid_of(const Scene& scene, const Object& object) {
    if (!may_be_solid(scene, object)) return std::nullopt;
    const Shape shape = shape_of(scene, object.mesh);
    if (shape.fill == 0 || (shape.fill < 0) != object.inside_out) return std::nullopt;

    std::array<double, 3> sides{};
    for (int i = 0; i < 3; ++i) sides[i] = shape.size[i] * glm::length(glm::dvec3(object.to_world[i]));
    std::ranges::sort(sides);
    const double bulk = shape.fill * shape.fill * sides[2] * sides[1] * std::sqrt(sides[1] * sides[0]);
    const float ior = std::ranges::find_if(scene.materials[object.material].lobes, is_refraction)->model.ior;
    return Solid{ior, object.media ? object.media->inside : none, bulk, shape.may_touch_itself};
}

bool ShapeSurvey::is_flat(const Scene& scene, const Object& object) {
    if (object.mesh == unit_sphere) return false;
    const auto [entry, is_new] = flatness_.try_emplace(object.mesh);
    if (is_new) entry->second = is_mostly_flat(scene.meshes[object.mesh]);
    return entry->second;
}

bool may_have_touching_solids(const Scene& scene) {
    ShapeSurvey shapes;
    std::vector<size_t> solids;
    for (size_t i = 0; i < scene.objects.size(); ++i) {
        const auto solid = scene.objects[i].visible ? shapes.solid_of(scene, scene.objects[i]) : std::nullopt;
        if (solid && solid->may_touch_itself) return true;
        if (solid) solids.push_back(i);
    }
    if (solids.empty() || solids.size() * scene.objects.size() > most_pairs) return !solids.empty();

    const std::vector<Bounds> boxes = bounds_of_objects(scene);
    for (const size_t i : solids) {
        const double rounding = 1e-6 * boxes[i].radius();
        const bool has_flat_faces = shapes.is_flat(scene, scene.objects[i]);
        for (size_t j = 0; j < boxes.size(); ++j) {
            const double depth = depth_of_overlap(boxes[i], boxes[j]);
            if (i == j || !scene.objects[j].visible || !(depth >= -rounding)) continue;
            const bool is_filled = scene.objects[j].media || std::ranges::binary_search(solids, j);
            if (depth > rounding ? is_filled : has_flat_faces) return true;
        }
    }
    return false;
}

}  // namespace tintype
