#include "import/mitsuba/thin_layers.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <glm/common.hpp>
#include <glm/ext/vector_int3_sized.hpp>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
#include <span>
#include <tuple>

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

/// Removes the triangles that have another layer just above all their corners.
void remove_lower_layers(Mesh& mesh, const glm::dmat4& to_world) {
    std::vector<glm::dvec3> points;
    points.reserve(mesh.positions.size());
    for (const glm::vec3 position : mesh.positions) points.emplace_back(to_world * glm::dvec4(position, 1));
    const PointGrid grid(points);

    const glm::dvec3 up(0.31, 0.83, 0.47);  // any direction that few sheets are edge-on to
    std::erase_if(mesh.triangles, [&](glm::uvec3 corners) {
        const glm::dvec3 a = points[corners.x], b = points[corners.y], c = points[corners.z];
        const glm::dvec3 across = glm::cross(b - a, c - a);
        if (!(glm::length(across) > 0)) return false;
        const glm::dvec3 normal = glm::normalize(glm::dot(across, up) < 0 ? -across : across);
        return grid.has_point_above(a, normal) && grid.has_point_above(b, normal) && grid.has_point_above(c, normal);
    });
}

/// Keeps one of the triangles that have the same three corners, as a face and its back often do.
void remove_repeated_triangles(Mesh& mesh) {
    const auto shape_of = [&](glm::uvec3 corners) {
        std::array<std::array<float, 3>, 3> points{};
        for (int i = 0; i < 3; ++i) {
            const glm::vec3 position = mesh.positions[corners[i]];
            points[i] = {position.x, position.y, position.z};
        }
        std::ranges::sort(points);
        return points;
    };
    std::ranges::sort(mesh.triangles, {}, [&](glm::uvec3 t) { return std::tuple(shape_of(t), t.x, t.y, t.z); });
    const auto repeats = std::ranges::unique(mesh.triangles, {}, shape_of);
    mesh.triangles.erase(repeats.begin(), repeats.end());
}

/// Whether one face can stand for both.
bool is_two_sided_mask(const Material& material) {
    return material.sides == Sides::both && (material.opacity.texture != none || material.opacity.factor.x < 1);
}

}  // namespace

void merge_thin_layers(Scene& scene, Warnings& warnings) {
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

    for (const Use& use : uses) {
        if (use.largest == nullptr || !use.always_masked) continue;
        Mesh& mesh = scene.meshes[use.largest->mesh];
        const size_t count = mesh.triangles.size();
        remove_lower_layers(mesh, use.largest->to_world);
        remove_repeated_triangles(mesh);
        if (mesh.triangles.size() == count) continue;
        warnings.add({fmt::format("{}: {}", scene.sources.front().string(), use.largest->name),
                      "masked faces that are too close for Mitsuba to tell apart are drawn as one, as it draws them"});
    }
}

}  // namespace tintype::mitsuba
