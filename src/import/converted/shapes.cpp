#include "import/converted/shapes.h"

#include <fmt/core.h>
#include <meshoptimizer.h>

#include <algorithm>
#include <glm/common.hpp>
#include <numeric>
#include <utility>

#include "import/strokes.h"
#include "scene/geometry/mesh_ops.h"
#include "scene/geometry/vertices.h"

namespace tintype::converted {
namespace {

template <int size>
bool is_usable(glm::vec<size, float> value) {
    return glm::all(glm::lessThanEqual(glm::abs(value), glm::vec<size, float>(max_coordinate)));
}

/// Makes one vertex of those that are alike in everything.
void weld(Mesh& mesh) {
    if (mesh.triangles.empty()) return;
    std::vector<meshopt_Stream> streams;
    const auto compare = [&]<class Value>(const std::vector<Value>& values) {
        if (!values.empty()) streams.push_back({values.data(), sizeof(Value), sizeof(Value)});
    };
    compare(mesh.positions);
    compare(mesh.normals);
    compare(mesh.colors);
    std::ranges::for_each(mesh.uvs, compare);
    std::vector<uint32_t> renumbered(mesh.positions.size());
    std::vector<uint32_t> sources(meshopt_generateVertexRemapMulti(renumbered.data(), &mesh.triangles.front().x,
                                                                   3 * mesh.triangles.size(), renumbered.size(),
                                                                   streams.data(), streams.size()));
    for (uint32_t vertex = 0; vertex < renumbered.size(); ++vertex) {
        if (renumbered[vertex] != none) sources[renumbered[vertex]] = vertex;  // else no triangle uses it
    }
    select_vertices(mesh, sources);
    for (glm::uvec3& t : mesh.triangles) t = {renumbered[t.x], renumbered[t.y], renumbered[t.z]};
}

/// Works on corners: each is given a vertex of its own, with the value that every attribute has there.
class ShapeReader {
public:
    ShapeReader(const Handover& handover, const Json& source, Warnings& warnings)
        : handover_(handover),
          source_(source),
          warnings_(warnings),
          points_(handover.array<glm::vec3>(source["positions"])),
          corners_(handover.array<uint32_t>(source["corners"])),
          sizes_(handover.array<uint32_t>(source["sizes"])) {
        if (!source["corners"]) {
            corners_.resize(points_.size());
            std::iota(corners_.begin(), corners_.end(), 0);
        }
        if (!source["sizes"]) sizes_.assign(corners_.size(), 1);
    }

    Shape read(const QuadBudget& budget, std::optional<double> point_size) && {
        if (const char* fault = find_fault()) {
            warn(fmt::format("is left out: {}", fault));
            return {};
        }
        Shape shape{.mesh = read_corners()};
        if (source_["kind"].text("polygons") != "polygons") {
            shape.mesh = draw_strokes(std::move(shape.mesh), point_size);
        } else if (source_["subdivision"]) {
            add_subdivided(shape, budget);
        } else {
            add_polygons(shape, sizes_);
        }
        return shape;
    }

private:
    void warn(const std::string& complaint) {
        warnings_.add(handover_.root().problem(fmt::format("\"{:.200}\" {}", source_["name"].text(""), complaint)));
    }

    const char* find_fault() const {
        if (std::accumulate(sizes_.begin(), sizes_.end(), uint64_t{0}) != corners_.size() ||
            std::ranges::any_of(corners_, [&](uint32_t point) { return point >= points_.size(); }))
            return "its faces do not match its points";
        return std::ranges::all_of(points_, is_usable<3>) ? nullptr : "a position is not finite";
    }

    /// Empty if there is none.
    template <int size>
    std::vector<glm::vec<size, float>> at_corners(const Json& attribute) {
        const auto values = handover_.array<glm::vec<size, float>>(attribute["values"]);
        if (values.empty()) return {};
        const std::vector<uint32_t> indices = handover_.array<uint32_t>(attribute["indices"]);
        const std::string_view rate = attribute["rate"].text("vertex");
        std::vector<glm::vec<size, float>> found(corners_.size());
        for (size_t face = 0, corner = 0; face < sizes_.size(); ++face) {
            for (const size_t end = corner + sizes_[face]; corner < end; ++corner) {
                size_t index = rate == "vertex"   ? corners_[corner]
                               : rate == "corner" ? corner
                               : rate == "face"   ? face
                                                  : 0;
                if (!indices.empty()) index = index < indices.size() ? indices[index] : none;
                if (index >= values.size()) {
                    warn("has too few normals, UVs or colours, so it does without them");
                    return {};
                }
                found[corner] = is_usable(values[index]) ? values[index] : glm::vec<size, float>(0);
            }
        }
        return found;
    }

    Mesh read_corners() {
        Mesh mesh{.normals = at_corners<3>(source_["normals"])};
        for (const uint32_t point : corners_) mesh.positions.push_back(points_[point]);
        for (const glm::vec3 color : at_corners<3>(source_["colors"]))
            mesh.colors.emplace_back(glm::clamp(color, 0.0f, 1.0f), 1);
        for (size_t set = 0; set < std::min<size_t>(source_["uvs"].size(), max_uv_sets); ++set) {
            mesh.uvs[set] = at_corners<2>(source_["uvs"].at(set));
            mesh.uvs[set].resize(corners_.size(), glm::vec2(0));
            for (glm::vec2& uv : mesh.uvs[set]) uv.y = 1 - uv.y;
        }
        return mesh;
    }

    void add_subdivided(Shape& shape, const QuadBudget& budget) {
        const Subdivided made =
            subdivide(handover_, source_["subdivision"], {.points = points_, .sizes = sizes_, .corners = corners_},
                      budget, shape.mesh);
        if (made.is_coarse)
            warnings_.add(handover_.root().problem(
                "its subdivision surfaces have so many faces that some are refined once at most"));
        if (source_["clockwise"].boolean(false)) {
            for (glm::vec3& normal : shape.mesh.normals) normal = -normal;
        }
        add_polygons(shape, made.sizes);
        if (made.quads_of_a_corner == 0) return;
        std::vector<uint32_t> firsts{0};
        size_t quad = 0;
        for (const uint32_t size : sizes_)
            firsts.push_back(shape.first_triangles[quad += size * made.quads_of_a_corner]);
        shape.first_triangles = std::move(firsts);
    }

    void add_polygons(Shape& shape, std::span<const uint32_t> sizes) {
        Mesh& mesh = shape.mesh;
        std::vector<uint32_t> polygon;
        uint32_t first = 0;
        for (const uint32_t size : sizes) {
            shape.first_triangles.push_back(mesh.triangles.size());
            polygon.resize(size);
            std::iota(polygon.begin(), polygon.end(), std::exchange(first, first + size));
            if (size == 3) mesh.triangles.emplace_back(polygon[0], polygon[1], polygon[2]);
            if (size > 3 && !triangulate(mesh.positions, polygon, mesh.triangles) && size > 4)
                warn("has faces that cross themselves, so their triangles are a guess");
        }
        shape.first_triangles.push_back(mesh.triangles.size());
        if (source_["clockwise"].boolean(false)) {
            for (glm::uvec3& triangle : mesh.triangles) std::swap(triangle.y, triangle.z);
        }
        weld(mesh);
        wind_to_match_normals(mesh);
    }

    Mesh draw_strokes(Mesh mesh, std::optional<double> point_size) {
        std::vector<float> radii;
        for (const glm::vec1 width : at_corners<1>(source_["widths"])) radii.push_back(std::abs(width.x) / 2);
        const std::string where = handover_.root().where();
        if (source_["kind"].text() == "points")
            return radii.empty() ? draw_points(std::move(mesh), point_size) : make_beads(std::move(mesh), radii);
        Polylines lines{std::vector<uint32_t>(corners_.size()), sizes_};
        std::iota(lines.vertices.begin(), lines.vertices.end(), 0);
        if (radii.empty()) return draw_lines(std::move(mesh), lines, point_size, where);
        check_stroke_triangles(count_tube_triangles(radii.size()), where);
        return make_tubes(std::move(mesh), lines, radii);
    }

    const Handover& handover_;
    const Json& source_;
    Warnings& warnings_;
    std::vector<glm::vec3> points_;
    std::vector<uint32_t> corners_, sizes_;
};

}  // namespace

Mesh Shape::part(std::span<const uint32_t> faces) const {
    std::vector<glm::uvec3> triangles;
    for (const size_t face : faces) {
        if (face + 1 >= first_triangles.size()) continue;
        triangles.insert(triangles.end(), mesh.triangles.begin() + first_triangles[face],
                         mesh.triangles.begin() + first_triangles[face + 1]);
    }
    return part_of(mesh, triangles);
}

Shape read_shape(const Handover& handover, const Json& source, const QuadBudget& budget,
                 std::optional<double> point_size, Warnings& warnings) {
    return ShapeReader(handover, source, warnings).read(budget, point_size);
}

}  // namespace tintype::converted
