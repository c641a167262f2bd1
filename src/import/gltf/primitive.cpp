#include "import/gltf/primitive.h"

#include <fmt/core.h>

#include <cmath>
#include <functional>
#include <glm/common.hpp>
#include <numeric>

#include "import/gltf/draco.h"
#include "import/gltf/limits.h"
#include "import/strokes.h"
#include "scene/geometry/vertices.h"

namespace tintype::gltf {
namespace {

enum class Mode : uint64_t { points, lines, line_loop, line_strip, triangles, triangle_strip, triangle_fan };

bool is_usable(float value) { return std::abs(value) <= static_cast<float>(max_magnitude); }

bool is_sound(glm::vec3 p) { return is_usable(p.x) && is_usable(p.y) && is_usable(p.z); }

Mode read_mode(const Json& field) {
    const auto mode = static_cast<Mode>(field.integer(static_cast<uint64_t>(Mode::triangles)));
    if (mode > Mode::triangle_fan) field.fail(fmt::format("there is no primitive mode {}", field.integer()));
    return mode;
}

bool is_draco_stroke(const Json& primitive, Mode mode) {
    return mode < Mode::triangles && primitive.extension("KHR_draco_mesh_compression");
}

std::vector<glm::uvec3> assemble_triangles(const std::vector<uint32_t>& indices, Mode mode) {
    const size_t step = mode == Mode::triangles ? 3 : 1;
    std::vector<glm::uvec3> triangles;
    triangles.reserve(indices.size() / step);
    for (size_t i = 0; i + 2 < indices.size(); i += step) {
        glm::uvec3 corners(indices[mode == Mode::triangle_fan ? 0 : i], indices[i + 1], indices[i + 2]);
        if (mode == Mode::triangle_strip && i % 2 == 1) std::swap(corners.y, corners.z);
        if (corners.x != corners.y && corners.y != corners.z && corners.z != corners.x) triangles.push_back(corners);
    }
    return triangles;
}

/// A primitive's attributes and indices, decompressed and morphed.
class VertexSource {
public:
    VertexSource(Document& document, const Json& primitive, std::span<const double> morph_weights, Warnings& warnings)
        : document_(document), primitive_(primitive), morph_weights_(morph_weights), warnings_(warnings) {
        if (primitive.extension("KHR_draco_mesh_compression")) draco_ = decode_draco(document, primitive);
        count_ = is_compressed("POSITION") ? draco_->attributes.at("POSITION").rows()
                                           : count_elements(document, primitive["attributes"]["POSITION"], {"VEC3"});
        indices_ = stored_indices();
        // Thousands of primitives may each use a little of one array, and must not all read the whole of it.
        if (!draco_ && indices_.size() < count_ / 2) used_ = renumber(indices_);
    }

    bool is_compressed() const { return draco_.has_value(); }
    const std::vector<uint32_t>& indices() const { return indices_; }
    std::vector<glm::vec3> positions() { return morphed("POSITION", {"VEC3"}).vectors<3>(); }

    /// Empty if the primitive lacks it.
    template <glm::length_t size>
    std::vector<glm::vec<size, float>> attribute(const std::string& name, AccessorTypes allowed) {
        const Json reference = primitive_["attributes"][name];
        if (!reference) return {};
        Table table = morphed(name, allowed);
        if (!std::ranges::all_of(table.values, is_usable)) {
            warnings_.add(reference.problem(name + " holds numbers that are not finite; 0 is used for them"));
            std::ranges::replace_if(table.values, std::not_fn(is_usable), 0.0f);
        }
        return table.vectors<size>();
    }

private:
    bool is_compressed(const std::string& name) const { return draco_ && draco_->attributes.contains(name); }

    std::vector<uint32_t> stored_indices() {
        const Json reference = primitive_["indices"];
        std::vector<uint32_t> indices;
        if (draco_) {
            indices = std::move(draco_->indices);
        } else if (reference) {
            indices = read_indices(document_, reference);
        } else {
            indices.resize(count_);
            std::iota(indices.begin(), indices.end(), 0);
        }
        for (const uint32_t index : indices) {
            if (index >= count_)
                reference.fail(fmt::format("index {} is out of range: there are {} vertices", index, count_));
        }
        return indices;
    }

    Table read(const Json& reference, AccessorTypes allowed) {
        if (const size_t count = count_elements(document_, reference, allowed); count != count_) {
            reference.fail(fmt::format("there are {} values for {} vertices", count, count_));
        }
        return read_table(document_, reference, allowed, used_ ? Rows(*used_) : std::nullopt);
    }

    Table stored(const std::string& name, AccessorTypes allowed) {
        const Json reference = primitive_["attributes"][name];
        if (!is_compressed(name)) return read(reference, allowed);
        Table table = draco_->attributes.at(name);
        table.width = accessor_width(document_["accessors"].follow(reference), allowed);
        if (table.rows() == count_) return table;
        reference.fail(fmt::format("there are {} values for {} vertices", table.rows(), count_));
    }

    Table morphed(const std::string& name, AccessorTypes allowed) {
        Table table = stored(name, allowed);
        const Json targets = primitive_["targets"];
        for (size_t target = 0; target < std::min(morph_weights_.size(), targets.size()); ++target) {
            const auto weight = static_cast<float>(morph_weights_[target]);
            if (weight == 0) continue;
            const Json reference = targets.at(target)[name];
            if (!reference) continue;
            const Table offsets = read(reference, {"VEC3", "VEC2", "VEC4"});
            const size_t shared = std::min(table.width, offsets.width);  // a tangent's handedness has no offset
            for (size_t row = 0; row < offsets.rows(); ++row) {
                for (size_t i = 0; i < shared; ++i) {
                    table.values[row * table.width + i] += weight * offsets.values[row * offsets.width + i];
                }
            }
        }
        return table;
    }

    Document& document_;
    const Json& primitive_;
    std::span<const double> morph_weights_;
    Warnings& warnings_;
    std::optional<DracoMesh> draco_;
    size_t count_ = 0;  // of vertices, as stored
    std::vector<uint32_t> indices_;
    std::optional<std::vector<uint32_t>> used_;  // the vertices that are read, if not all
};

void read_surface_attributes(VertexSource& source, const Json& primitive, const VertexNeeds& needs, Mesh& mesh,
                             Warnings& warnings) {
    mesh.normals = source.attribute<3>("NORMAL", {"VEC3"});
    if (needs.tangent_mapping && !mesh.normals.empty()) mesh.tangents = source.attribute<4>("TANGENT", {"VEC4"});
    mesh.colors = source.attribute<4>("COLOR_0", {"VEC4", "VEC3"});
    for (glm::vec4& color : mesh.colors) color = glm::clamp(color, 0.0f, 1.0f);

    for (size_t set = 0; set < needs.texcoords.size(); ++set) {
        const std::string name = fmt::format("TEXCOORD_{}", needs.texcoords[set]);
        mesh.uvs[set] = source.attribute<2>(name, {"VEC2"});
        if (!mesh.uvs[set].empty()) continue;
        mesh.uvs[set].resize(mesh.positions.size(), glm::vec2(0));
        if (needs.textured)
            warnings.add(primitive.problem("a texture needs the missing " + name + ", so (0, 0) is used"));
    }
}

std::vector<Influences> read_influences(VertexSource& source, const Json& primitive) {
    std::vector<Influences> influences;
    for (int set = 0;; ++set) {
        const std::string joints = fmt::format("JOINTS_{}", set), weights = fmt::format("WEIGHTS_{}", set);
        if (!primitive["attributes"][joints] || !primitive["attributes"][weights]) return influences;
        influences.push_back({source.attribute<4>(joints, {"VEC4"}), source.attribute<4>(weights, {"VEC4"})});
    }
}

void drop_unusable_triangles(Mesh& mesh, const Json& primitive, Warnings& warnings) {
    const auto usable = [&](uint32_t vertex) { return is_sound(mesh.positions[vertex]); };
    if (std::erase_if(mesh.triangles, [&](glm::uvec3 t) { return !usable(t.x) || !usable(t.y) || !usable(t.z); }) > 0) {
        warnings.add(primitive.problem("triangles with a position that is not finite are left out"));
    }
}

/// Of a primitive that is not made of triangles. `indices` are among the vertices of `mesh`.
Mesh draw_strokes(Mesh mesh, std::vector<uint32_t> indices, Mode mode, std::optional<double> width,
                  const Json& primitive, Warnings& warnings) {
    if (std::erase_if(indices, [&](uint32_t vertex) { return !is_sound(mesh.positions[vertex]); }) > 0) {
        warnings.add(primitive.problem("points and lines with a position that is not finite are left out"));
        if (mode != Mode::points) return {};
    }
    select_vertices(mesh, indices);
    if (mode == Mode::points) return draw_points(std::move(mesh), width);

    Polylines lines{.vertices = std::vector<uint32_t>(indices.size())};
    std::iota(lines.vertices.begin(), lines.vertices.end(), 0);
    if (mode == Mode::line_loop && !indices.empty()) lines.vertices.push_back(0);
    lines.sizes.assign(mode == Mode::lines ? indices.size() / 2 : 1, mode == Mode::lines ? 2 : lines.vertices.size());
    return draw_lines(std::move(mesh), lines, width, primitive.where());
}

}  // namespace

uint64_t count_triangles(Document& document, const Json& primitive) {
    const Mode mode = read_mode(primitive["mode"]);
    const Json positions = primitive["attributes"]["POSITION"], indices = primitive["indices"];
    if (!positions || is_draco_stroke(primitive, mode)) return 0;
    if (primitive.extension("KHR_draco_mesh_compression")) return count_draco_triangles(document, primitive);
    const size_t corners = indices ? count_indices(document, indices) : count_items(document, positions, {"VEC3"});
    if (mode == Mode::points) return corners;  // a bead takes less memory than a triangle
    if (mode < Mode::triangles) return count_tube_triangles(mode == Mode::lines ? corners / 2 : corners);
    return mode == Mode::triangles ? corners / 3 : corners;
}

std::optional<double> line_width_of(const Document& document, const Json& mesh) {
    Bounds whole;
    for (const Json& primitive : mesh["primitives"].items()) {
        const Mode mode = read_mode(primitive["mode"]);
        if (mode == Mode::points || mode >= Mode::triangles || !primitive["attributes"]["POSITION"]) continue;
        const Json accessor = document["accessors"].follow(primitive["attributes"]["POSITION"]);
        if (accessor["min"].size() != 3 || accessor["max"].size() != 3 || accessor["normalized"].boolean(false))
            return std::nullopt;
        for (const char* corner : {"min", "max"}) whole.include(accessor[corner].vector(glm::dvec3(0)));
    }
    return whole.radius() > 0 && whole.radius() < max_magnitude ? std::optional(2.0 * line_radius(whole))
                                                                : std::nullopt;
}

bool is_skinned(const Json& primitive, const Deformation& deformation) {
    return deformation.skeleton != nullptr && primitive["attributes"]["JOINTS_0"] &&
           primitive["attributes"]["WEIGHTS_0"];
}

Mesh read_primitive(Document& document, const Json& primitive, const VertexNeeds& needs, const Deformation& deformation,
                    StrokeWidths widths, Warnings& warnings) {
    const Mode mode = read_mode(primitive["mode"]);
    if (is_draco_stroke(primitive, mode)) {
        warnings.add(
            primitive.problem("points and lines that Draco has compressed are left out", "export them without it"));
        return {};
    }
    if (!primitive["attributes"]["POSITION"]) {
        warnings.add(primitive.problem("a primitive with no POSITION is left out"));
        return {};
    }

    const size_t weights = deformation.morph_weights.size(), targets = primitive["targets"].size();
    if (targets > 0 && weights > targets) {
        warnings.add(primitive.problem("there are more weights than morph targets, and the last are ignored",
                                       decimal_point_fix));
    }

    VertexSource source(document, primitive, deformation.morph_weights, warnings);
    Mesh mesh{.positions = source.positions()};
    const std::vector<uint32_t>& indices = source.indices();
    if (mode == Mode::triangles && indices.size() % 3 != 0) {
        warnings.add(primitive.problem("the last triangle is incomplete and is left out"));
    }
    read_surface_attributes(source, primitive, needs, mesh, warnings);
    if (is_skinned(primitive, deformation)) {
        apply_skin(mesh, *deformation.skeleton, read_influences(source, primitive), primitive);
    }
    if (mode < Mode::triangles) {
        warnings.note(Correction::points_and_lines);
        return draw_strokes(std::move(mesh), indices, mode, mode == Mode::points ? widths.of_points : widths.of_lines,
                            primitive, warnings);
    }
    mesh.triangles = assemble_triangles(indices, source.is_compressed() ? Mode::triangles : mode);
    drop_unusable_triangles(mesh, primitive, warnings);
    remove_unused_vertices(mesh);
    return mesh;
}

}  // namespace tintype::gltf
