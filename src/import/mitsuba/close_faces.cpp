#include "import/mitsuba/close_faces.h"

#include <algorithm>
#include <array>
#include <glm/common.hpp>
#include <glm/ext/vector_int3_sized.hpp>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
#include <span>

namespace tintype::mitsuba {
namespace {

/// How far along the normal Mitsuba moves a ray that leaves `point`: 1500 roundings of a float.
double ray_offset_at(glm::dvec3 point) {
    return 1500 * 0x1p-24 * (1 + std::max({std::abs(point.x), std::abs(point.y), std::abs(point.z)}));
}

/// A hashed grid of points, with cells a few times larger than the largest offset.
class PointGrid {
public:
    explicit PointGrid(std::span<const glm::dvec3> points) : points_(points) {
        for (const glm::dvec3 point : points) cell_size_ = std::max(cell_size_, 4 * ray_offset_at(point));
        entries_.reserve(points.size());
        for (uint32_t i = 0; i < points.size(); ++i) entries_.emplace_back(key_of(cell_of(points[i])), i);
        std::ranges::sort(entries_);
    }

    /// Whether another point lies above `point`, within the offset and about along `normal`.
    bool has_point_above(glm::dvec3 point, glm::dvec3 normal) const {
        const double reach = ray_offset_at(point);
        const auto is_above = [&](const Entry& entry) {
            const glm::dvec3 step = points_[entry.second] - point;
            const double height = glm::dot(step, normal);
            return height < reach && height > 0.7 * glm::length(step);
        };
        const glm::i64vec3 low = cell_of(point - reach), high = cell_of(point + reach);
        for (int64_t z = low.z; z <= high.z; ++z) {
            for (int64_t y = low.y; y <= high.y; ++y) {
                for (int64_t x = low.x; x <= high.x; ++x) {
                    if (std::ranges::any_of(entries_in({x, y, z}), is_above)) return true;
                }
            }
        }
        return false;
    }

private:
    using Entry = std::pair<uint64_t, uint32_t>;  // a cell's key and a point's index

    /// Cells are numbered within 3000 of zero, since their size follows the largest coordinate.
    static uint64_t key_of(glm::i64vec3 cell) { return (cell.x * 8192 + cell.y) * 8192 + cell.z; }
    glm::i64vec3 cell_of(glm::dvec3 point) const { return glm::floor(point / cell_size_); }

    /// Only the first few, so that a crowded cell cannot make the search quadratic.
    std::span<const Entry> entries_in(glm::i64vec3 cell) const {
        const std::span<const Entry> all = std::ranges::equal_range(entries_, key_of(cell), {}, &Entry::first);
        return all.first(std::min<size_t>(all.size(), 64));
    }

    std::span<const glm::dvec3> points_;
    double cell_size_ = 0;
    std::vector<Entry> entries_;
};

/// Whether some triangle has another layer just above all its corners.
bool has_layers(const Mesh& mesh, const glm::dmat4& to_world) {
    std::vector<glm::dvec3> points;
    points.reserve(mesh.positions.size());
    for (const glm::vec3 position : mesh.positions) points.emplace_back(to_world * glm::dvec4(position, 1));
    const PointGrid grid(points);

    const glm::dvec3 up(0.31, 0.83, 0.47);  // any direction that few sheets are edge-on to
    return std::ranges::any_of(mesh.triangles, [&](glm::uvec3 corners) {
        const glm::dvec3 a = points[corners.x], b = points[corners.y], c = points[corners.z];
        const glm::dvec3 across = glm::cross(b - a, c - a);
        if (!(glm::length(across) > 0)) return false;
        const glm::dvec3 normal = glm::normalize(glm::dot(across, up) < 0 ? -across : across);
        return grid.has_point_above(a, normal) && grid.has_point_above(b, normal) && grid.has_point_above(c, normal);
    });
}

bool has_repeated_triangles(const Mesh& mesh) {
    const auto at = [&](uint32_t i) {
        return std::array{mesh.positions[i].x, mesh.positions[i].y, mesh.positions[i].z};
    };
    std::vector<std::array<std::array<float, 3>, 3>> triangles;
    triangles.reserve(mesh.triangles.size());
    for (const glm::uvec3 t : mesh.triangles)
        std::ranges::sort(triangles.emplace_back(std::array{at(t.x), at(t.y), at(t.z)}));
    std::ranges::sort(triangles);
    return std::ranges::adjacent_find(triangles) != triangles.end();
}

bool is_two_sided_mask(const Material& material) {
    return material.sides == Sides::both && (material.opacity.texture != none || material.opacity.factor.x < 1);
}

}  // namespace

bool has_close_masked_faces(const Scene& scene) {
    struct Use {
        const Object* largest = nullptr;  // in which the layers are furthest apart
        bool always_masked = true;
    };
    const auto size_of = [](const Object* object) { return object ? std::abs(glm::determinant(object->to_world)) : 0; };
    std::vector<Use> uses(scene.meshes.size());
    for (const Object& object : scene.objects) {
        if (object.mesh == unit_sphere) continue;
        Use& use = uses[object.mesh];
        use.always_masked = use.always_masked && is_two_sided_mask(scene.materials[object.material]) && !object.media;
        if (size_of(&object) > size_of(use.largest)) use.largest = &object;
    }

    return std::ranges::any_of(uses, [&](const Use& use) {
        if (use.largest == nullptr || !use.always_masked) return false;
        const Mesh& mesh = scene.meshes[use.largest->mesh];
        return has_layers(mesh, use.largest->to_world) || has_repeated_triangles(mesh);
    });
}

}  // namespace tintype::mitsuba
