#include "import/pbrt/shapes.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <glm/ext/matrix_transform.hpp>
#include <numeric>

#include "import/formats.h"
#include "import/pbrt/subdivision.h"
#include "import/pbrt/tessellation.h"
#include "scene/geometry/mesh_ops.h"
#include "scene/geometry/shapes.h"

namespace tintype::pbrt {
namespace {

constexpr Range coordinate{-max_coordinate, max_coordinate}, extent{0, max_coordinate};
constexpr double max_subdivided_triangles = 1 << 25;

glm::dmat4 placement(glm::dvec3 offset, glm::dvec3 scale = glm::dvec3(1)) {
    return glm::scale(glm::translate(glm::dmat4(1), offset), scale);
}

// Quadrics

double read_sweep(const Entity& shape) { return std::clamp(shape.number("phimax", 360), 0.0, 360.0); }

/// Low, then high, however they were given.
std::pair<double, double> read_heights(const Entity& shape, double fallback) {
    return std::minmax({shape.number("zmin", -fallback, coordinate), shape.number("zmax", fallback, coordinate)});
}

ShapePlan plan_sphere(const Entity& shape) {
    const double radius = shape.number("radius", 1, extent), degrees = read_sweep(shape);
    const auto [low, high] = read_heights(shape, radius);
    if (radius == 0) return {.area = 0};
    const double lowest = std::clamp(low / radius, -1.0, 1.0), highest = std::clamp(high / radius, -1.0, 1.0);
    ShapePlan plan{.primitives = 1, .area = glm::radians(degrees) * radius * radius * (highest - lowest)};
    if (degrees == 360 && lowest == -1 && highest == 1) {
        plan.to_object = placement({}, {radius, radius, -radius});  // mirrored, as pbrt's v runs upwards
        return plan;
    }
    plan.make_mesh = [lowest, highest, degrees](Warnings&) { return tessellate_sphere(lowest, highest, degrees); };
    plan.key = fmt::format("sphere {} {} {}", lowest, highest, degrees);
    plan.to_object = placement({}, glm::dvec3(radius));
    const glm::ivec2 cells = cells_on_sphere(lowest, highest, degrees);
    plan.generated_triangles = 2.0 * cells.x * cells.y;
    return plan;
}

ShapePlan plan_disk(const Entity& shape) {
    const double radius = shape.number("radius", 1, extent), degrees = read_sweep(shape);
    const double hole = shape.number("innerradius", 0, {0, radius}) / radius;
    return {.make_mesh = [=](Warnings&) { return make_disk(static_cast<float>(hole), {degrees}); },
            .key = fmt::format("disk {} {}", hole, degrees),
            .to_object = placement({0, 0, shape.number("height", 0, coordinate)}, glm::dvec3(radius)),
            .generated_triangles = 2.0 * Sweep{}.segments,
            .primitives = 1,
            .area = glm::radians(degrees) / 2 * radius * radius * (1 - hole * hole)};
}

ShapePlan plan_cylinder(const Entity& shape) {
    const double radius = shape.number("radius", 1, extent), degrees = read_sweep(shape);
    const auto [low, high] = read_heights(shape, 1);
    return {.make_mesh = [=](Warnings&) { return make_cylinder({degrees}); },
            .key = fmt::format("cylinder {}", degrees),
            .to_object = placement({0, 0, low}, {radius, radius, high - low}),
            .generated_triangles = 2.0 * Sweep{}.segments,
            .primitives = 1,
            .area = glm::radians(degrees) * radius * (high - low)};
}

// Shapes that list their vertices

template <class Vector>
std::vector<Vector> read_vectors(const Entity& shape, std::string_view name) {
    const std::span<const double> numbers = shape.numbers(name, Vector::length());
    std::vector<Vector> vectors(numbers.size() / Vector::length());
    for (size_t i = 0; i < numbers.size(); ++i) {
        if (std::abs(numbers[i]) > max_coordinate) throw shape.find(name)->error("goes beyond 1e18", "scale it down");
        vectors[i / Vector::length()][i % Vector::length()] = numbers[i];
    }
    return vectors;
}

NarrowedPositions read_positions(const Entity& shape) {
    const std::vector<glm::dvec3> positions = read_vectors<glm::dvec3>(shape, "P");
    if (positions.empty()) throw Error(shape.problem("has no points", "add \"point3 P\""));
    return narrow_positions(positions);
}

template <class Vector>
std::vector<Vector> read_attribute(const Entity& shape, std::string_view name, size_t vertices, Warnings& warnings) {
    std::vector<Vector> values = read_vectors<Vector>(shape, name);
    if (values.empty() || values.size() == vertices) return values;
    warnings.add(shape.problem(fmt::format("has a \"{}\" of another length than \"P\", which is ignored", name)));
    return {};
}

Mesh read_vertices(const Entity& shape, std::vector<glm::vec3> positions, Warnings& warnings) {
    const size_t count = positions.size();
    shape.ignore({"faceIndices"});
    return {.positions = std::move(positions),
            .normals = read_attribute<glm::vec3>(shape, "N", count, warnings),
            .uvs = {read_attribute<glm::vec2>(shape, "uv", count, warnings)}};
}

/// A shape with the vertices of just one face needs no indices.
std::vector<uint32_t> read_indices(const Entity& shape, size_t face_size, size_t vertices) {
    const std::span<const double> numbers = shape.numbers("indices", face_size);
    if (numbers.empty() && vertices != face_size) throw Error(shape.problem("has no faces", "add \"integer indices\""));
    std::vector<uint32_t> indices(std::max(numbers.size(), face_size));
    std::iota(indices.begin(), indices.end(), 0);
    for (size_t i = 0; i < numbers.size(); ++i) {
        if (numbers[i] < 0 || numbers[i] >= static_cast<double>(vertices) || numbers[i] != std::floor(numbers[i])) {
            throw shape.find("indices")->error(
                fmt::format("has {}, which is not one of the {} vertices", numbers[i], vertices),
                "count vertices from 0");
        }
        indices[i] = static_cast<uint32_t>(numbers[i]);
    }
    return indices;
}

std::vector<glm::uvec3> read_triangles(const Entity& shape, size_t vertices) {
    const std::vector<uint32_t> indices = read_indices(shape, 3, vertices);
    std::vector<glm::uvec3> triangles;
    triangles.reserve(indices.size() / 3);
    for (size_t i = 0; i < indices.size(); i += 3) triangles.emplace_back(indices[i], indices[i + 1], indices[i + 2]);
    return triangles;
}

/// pbrt stores no handedness, so each bitangent is put on the side where v increases, as it is without tangents.
void add_tangents(Mesh& mesh, std::span<const glm::vec3> tangents) {
    if (tangents.empty()) return;
    std::vector<double> agreement(tangents.size());
    const std::vector<glm::vec2>& uvs = mesh.uvs[0];
    for (size_t face = 0; face < mesh.triangles.size() && !uvs.empty(); ++face) {
        const glm::uvec3 t = mesh.triangles[face];
        const glm::dvec3 edge1 = mesh.positions[t.y] - mesh.positions[t.x],
                         edge2 = mesh.positions[t.z] - mesh.positions[t.x];
        const glm::dvec2 step1 = uvs[t.y] - uvs[t.x], step2 = uvs[t.z] - uvs[t.x];
        const glm::dvec3 along_v =
            unit_or_zero((step1.x * edge2 - step2.x * edge1) * (step1.x * step2.y - step1.y * step2.x));
        for (const uint32_t vertex : {t.x, t.y, t.z}) {
            const glm::dvec3 normal =
                mesh.normals.empty() ? glm::cross(edge1, edge2) : glm::dvec3(mesh.normals[vertex]);
            agreement[vertex] += glm::dot(glm::cross(normal, glm::dvec3(tangents[vertex])), along_v);
        }
    }
    for (size_t i = 0; i < tangents.size(); ++i) mesh.tangents.emplace_back(tangents[i], agreement[i] < 0 ? -1 : 1);
}

ShapePlan plan_triangles(const Entity& shape, Warnings& warnings) {
    auto [positions, offset] = read_positions(shape);
    Mesh mesh = read_vertices(shape, std::move(positions), warnings);
    mesh.triangles = read_triangles(shape, mesh.positions.size());
    add_tangents(mesh, read_attribute<glm::vec3>(shape, "S", mesh.positions.size(), warnings));
    if (std::ranges::any_of(mesh.tangents, [](glm::vec4 tangent) { return tangent.w < 0; })) {
        warnings.note(Correction::pbrt_mirrored_tangents);
    }
    return {.make_mesh = [mesh = std::move(mesh)](Warnings&) mutable { return std::move(mesh); },
            .to_object = placement(offset)};
}

ShapePlan plan_patches(const Entity& shape, Warnings& warnings) {
    shape.ignore({"emissionfilename"});  // it only guides sampling
    auto [positions, offset] = read_positions(shape);
    std::vector<uint32_t> indices = read_indices(shape, 4, positions.size());
    Mesh corners = read_vertices(shape, std::move(positions), warnings);
    const size_t patches = indices.size() / 4, cells = cells_across_patch(corners, indices);
    ShapePlan plan{.to_object = placement(offset),
                   .generated_triangles = static_cast<double>(2 * cells * cells * patches),
                   .primitives = patches};
    plan.make_mesh = [corners = std::move(corners), indices = std::move(indices)](Warnings&) {
        return tessellate_patches(corners, indices);
    };
    return plan;
}

ShapePlan plan_subdivision(const Entity& shape) {
    shape.ignore({"scheme"});
    auto [positions, offset] = read_positions(shape);
    Mesh cage{.positions = std::move(positions)};
    cage.triangles = read_triangles(shape, cage.positions.size());
    const int levels = shape.integer("levels", 3);
    const double triangles = static_cast<double>(cage.triangles.size()) * std::pow(4.0, levels);
    if (triangles > max_subdivided_triangles) {
        throw Error(shape.problem("would have more than 2^25 triangles", "use fewer levels"));
    }
    // pbrt's normals come out on the side from which the cage winds clockwise.
    for (glm::uvec3& triangle : cage.triangles) std::swap(triangle.y, triangle.z);
    return {.make_mesh = [cage = std::move(cage), levels](Warnings&) { return subdivide(cage, levels); },
            .to_object = placement(offset),
            .generated_triangles = triangles};
}

CubicBezier to_cubic_bezier(std::span<const glm::vec3> p, bool b_spline) {
    if (p.size() == 3) {
        const glm::vec3 start = b_spline ? (p[0] + p[1]) / 2.0f : p[0], end = b_spline ? (p[1] + p[2]) / 2.0f : p[2];
        return {start, (start + 2.0f * p[1]) / 3.0f, (end + 2.0f * p[1]) / 3.0f, end};
    }
    if (!b_spline) return {p[0], p[1], p[2], p[3]};
    return {(p[0] + 4.0f * p[1] + p[2]) / 6.0f, (2.0f * p[1] + p[2]) / 3.0f, (p[1] + 2.0f * p[2]) / 3.0f,
            (p[1] + 4.0f * p[2] + p[3]) / 6.0f};
}

ShapePlan plan_curve(const Entity& shape, Warnings& warnings) {
    warnings.add(shape.problem("is replaced by a tube of triangles"));
    shape.ignore({"type", "N", "splitdepth"});
    const auto [points, offset] = read_positions(shape);
    const size_t degree = shape.integer("degree", 3, {2, 3});
    const std::string basis = shape.text("basis", "bezier");
    const bool b_spline = basis == "bspline";
    if (!b_spline && basis != "bezier") throw shape.find("basis")->error("is not a basis", "use bezier or bspline");
    const size_t stride = b_spline ? 1 : degree;
    if (points.size() <= degree || (points.size() - 1) % stride != 0) {
        throw Error(
            shape.problem(fmt::format("cannot be made of {} points", points.size()), "check its degree and basis"));
    }
    std::vector<CubicBezier> segments;
    for (size_t first = 0; first + degree < points.size(); first += stride) {
        segments.push_back(to_cubic_bezier(std::span(points).subspan(first, degree + 1), b_spline));
    }
    const double width = shape.number("width", 1, extent);
    const glm::vec2 ends(shape.number("width0", width, extent), shape.number("width1", width, extent));
    return {.make_mesh = [=](Warnings&) { return tessellate_curve(segments, ends[0], ends[1]); },
            .to_object = placement(offset)};
}

ShapePlan plan_ply(const Entity& shape, const Context& context) {
    shape.ignore({"edgelength"});
    const std::string name = shape.text("filename");
    const std::optional<fs::path> file = context.locate(name, shape.where);
    if (!file)
        throw Error(shape.problem(fmt::format("names \"{}\", which is missing", name), "correct \"string filename\""));
    const auto read = [file](Warnings& warnings) {
        Mesh mesh = read_ply_mesh(*file, warnings);
        mesh.colors = {};
        return mesh;
    };
    return {.make_mesh = read, .key = "file " + file->string(), .name = file->stem().string()};
}

ShapePlan plan_by_type(const Entity& shape, const Context& context) {
    if (shape.type == "plymesh") return plan_ply(shape, context);
    if (shape.type == "trianglemesh") return plan_triangles(shape, context.warnings);
    if (shape.type == "bilinearmesh") return plan_patches(shape, context.warnings);
    if (shape.type == "loopsubdiv") return plan_subdivision(shape);
    if (shape.type == "curve") return plan_curve(shape, context.warnings);
    if (shape.type == "sphere") return plan_sphere(shape);
    if (shape.type == "disk") return plan_disk(shape);
    if (shape.type == "cylinder") return plan_cylinder(shape);
    throw shape.unknown_type(
        {"plymesh", "trianglemesh", "bilinearmesh", "loopsubdiv", "curve", "sphere", "disk", "cylinder"});
}

}  // namespace

std::optional<ShapePlan> plan_shape(const Entity& shape, const Context& context) {
    ShapePlan plan = plan_by_type(shape, context);
    if (plan.name.empty()) plan.name = shape.type;
    if (!plan.area || *plan.area > 0) return plan;
    context.warnings.add(shape.problem("has no area and is left out"));
    return std::nullopt;
}

}  // namespace tintype::pbrt
