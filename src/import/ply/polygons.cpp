#include "import/ply/polygons.h"

#include <fmt/core.h>

#include <algorithm>
#include <glm/common.hpp>
#include <utility>

#include "core/decode_text.h"
#include "core/text.h"
#include "image/image.h"
#include "import/gzip.h"
#include "import/ply/reader.h"
#include "scene/geometry/mesh_ops.h"

namespace tintype::ply {
namespace {

/// The columns that make up one vector.
template <int size>
struct Columns {
    std::array<std::optional<size_t>, size> of;

    bool present() const { return std::ranges::count(of, std::optional<size_t>()) == 0; }

    glm::vec<size, double> read(const Row& row) const {
        glm::vec<size, double> value;
        for (int i = 0; i < size; ++i) value[i] = row.numbers[*of[i]];
        return value;
    }
};

template <int size>
bool in_range(glm::vec<size, double> value) {
    return glm::all(glm::lessThanEqual(glm::abs(value), glm::vec<size, double>(max_coordinate)));
}

Columns<3> color_columns(const Element& element) {
    return {{element.find_number({"red", "diffuse_red", "r", "color_0", "color_r"}),
             element.find_number({"green", "diffuse_green", "g", "color_1", "color_g"}),
             element.find_number({"blue", "diffuse_blue", "b", "color_2", "color_b"})}};
}

/// From the constant term of its spherical harmonics, which are in sRGB about a middle grey.
glm::vec4 color_of_splat(glm::vec3 term) {
    const glm::vec3 color = glm::clamp(0.5f + 0.28209479f * term, 0.0f, 1.0f);
    return {srgb_to_linear(color), 1};
}

class PolygonReader {
public:
    PolygonReader(std::string_view bytes, const std::string& file, Warnings& warnings)
        : file_(file), reader_(bytes, file), warnings_(warnings) {}

    Polygons read() && {
        for (const Element& element : reader_.elements()) {
            if (element.name == "vertex") {
                read_vertices(element);
            } else if (element.name == "face") {
                read_faces(element);
            } else if (element.name == "tristrips") {
                read_strips(element);
            } else if (element.name == "edge") {
                read_edges(element);
            } else {
                reader_.read(element, [](const Row&) {});
            }
        }
        if (reader_.has_leftovers()) {
            warnings_.add({file_, "data that the PLY header does not declare is ignored", ""});
        }
        if (repaired_) warnings_.add({file_, "normals, UVs or colours that are not finite are taken as zero", ""});
        for (const std::string& comment : reader_.comments()) {
            WordReader words(comment);
            if (lower_case(words.next_word()) == "texturefile") result_.texture_files.emplace_back(trim(words.rest()));
        }
        check_faces();
        return std::move(result_);
    }

private:
    void read_vertices(const Element& element) {
        if (!result_.positions.empty()) throw Error({file_, "there are two vertex elements", "merge them"});
        const auto find = [&](auto... names) { return element.find_number({names...}); };
        const Columns<3> position{{find("x"), find("y"), find("z")}};
        const Columns<3> normal{{find("nx", "normal_x"), find("ny", "normal_y"), find("nz", "normal_z")}};
        const Columns<2> uv{{find("u", "s", "texture_u", "texture_s"), find("v", "t", "texture_v", "texture_t")}};
        const Columns<3> color = color_columns(element);
        if (!position.present()) throw Error({file_, "the vertices have no x, y and z", "export positions"});

        const Columns<3> harmonic{{find("f_dc_0"), find("f_dc_1"), find("f_dc_2")}};
        const bool is_splats = harmonic.present() && !color.present();
        if (is_splats)
            warnings_.add({file_, "Gaussian splats are drawn as beads of one size, in their mean colours", ""});
        const bool has_normal = normal.present(), has_uv = uv.present(), has_color = color.present();
        // A depth camera writes NaN where it saw nothing.
        const bool is_cloud = std::ranges::none_of(reader_.elements(), [](const Element& other) {
            return other.rows > 0 && (other.name == "face" || other.name == "tristrips" || other.name == "edge");
        });
        result_.positions.reserve(element.rows);
        result_.normals.reserve(has_normal ? element.rows : 0);
        result_.uvs.reserve(has_uv ? element.rows : 0);
        reader_.read(element, [&](const Row& row) {
            if (!in_range(position.read(row))) {
                if (is_cloud) return warnings_.add({file_, "points that are not finite are left out", ""});
                throw Error({reader_.where(), "a position is not finite, or is beyond 1e18", "repair the mesh"});
            }
            result_.positions.push_back(position.read(row));
            if (has_normal) result_.normals.push_back(finite(normal.read(row)));
            if (has_uv) result_.uvs.push_back(finite(uv.read(row)));
            if (has_color) result_.colors.push_back(read_color(color, row));
            if (is_splats) result_.colors.push_back(color_of_splat(finite(harmonic.read(row))));
        });
        if (has_color) decode(result_.colors, element, color);
    }

    void read_faces(const Element& element) {
        const size_t indices = index_column(element);
        const std::optional<size_t> texcoord = element.find_list({"texcoord"});
        const Columns<3> color = color_columns(element);
        const std::optional<size_t> texture = element.find_number({"texnumber"});
        const bool has_color = color.present();
        if (texture) result_.face_textures.resize(result_.face_sizes.size());
        if (texcoord) result_.corner_uvs.resize(result_.corners.size(), glm::vec2(0));  // for any strips before them
        const size_t first_face = result_.face_sizes.size();
        if (has_color) result_.face_colors.resize(first_face, glm::vec4(1));
        result_.face_sizes.reserve(element.rows);
        result_.corners.reserve(3 * element.rows);
        reader_.read(element, [&](const Row& row) {
            const std::vector<double>& face = row.lists[indices];
            for (const double index : face) result_.corners.push_back(to_index(index));
            result_.face_sizes.push_back(face.size());
            if (has_color) result_.face_colors.push_back(read_color(color, row));
            if (texture) {
                const double number = row.numbers[*texture];
                result_.face_textures.push_back(number >= 0 && number < none ? static_cast<uint32_t>(number) : none);
            }
            if (!texcoord) return;
            const std::vector<double>& uvs = row.lists[*texcoord];
            for (size_t i = 0; i < 2 * face.size(); i += 2) {
                result_.corner_uvs.push_back(
                    finite(i + 1 < uvs.size() ? glm::dvec2(uvs[i], uvs[i + 1]) : glm::dvec2(0)));
            }
        });
        if (has_color) decode(std::span(result_.face_colors).subspan(first_face), element, color);
    }

    /// An index of -1 starts a new strip, and every second triangle of a strip runs backwards.
    void read_strips(const Element& element) {
        const size_t indices = index_column(element);
        reader_.read(element, [&](const Row& row) {
            uint32_t a = 0, b = 0, length = 0;
            for (const double index : row.lists[indices]) {
                if (index == -1) {
                    length = 0;
                    continue;
                }
                const uint32_t c = to_index(index);
                if (++length >= 3 && a != b && b != c && a != c) {
                    const bool odd = length % 2 == 1;
                    result_.corners.insert(result_.corners.end(), {odd ? a : b, odd ? b : a, c});
                    result_.face_sizes.push_back(3);
                }
                a = std::exchange(b, c);
            }
        });
    }

    void read_edges(const Element& element) {
        const Columns<2> ends{{element.find_number({"vertex1"}), element.find_number({"vertex2"})}};
        reader_.read(element, [&](const Row& row) {
            if (!ends.present()) return;
            const glm::dvec2 edge = ends.read(row);
            if (!(std::min(edge.x, edge.y) >= 0 && edge.x < none && edge.y < none)) return;
            result_.edges.vertices.insert(result_.edges.vertices.end(), {to_index(edge.x), to_index(edge.y)});
            result_.edges.sizes.push_back(2);
        });
    }

    size_t index_column(const Element& element) const {
        if (const auto column = element.find_list({"vertex_indices", "vertex_index"})) return *column;
        if (element.rows == 0) return 0;
        throw Error({file_, "the faces have no list of vertex_indices", "export the file again"});
    }

    uint32_t to_index(double value) const {
        if (value >= 0 && value < none && static_cast<uint32_t>(value) == value) return static_cast<uint32_t>(value);
        throw Error({reader_.where(), fmt::format("{} is not a vertex index", value), "repair the mesh"});
    }

    template <int size>
    glm::vec<size, float> finite(glm::vec<size, double> value) {
        if (in_range(value)) return value;
        repaired_ = true;
        return glm::vec<size, float>(0);
    }

    glm::vec4 read_color(const Columns<3>& columns, const Row& row) {
        return {glm::max(finite(columns.read(row)), 0.0f), 1};
    }

    /// Scans that come from LAS often hold bytes in their 16 bits.
    void decode(std::span<glm::vec4> colors, const Element& element, const Columns<3>& columns) {
        const Type type = element.properties[*columns.of[0]].type;
        if (type == Type::float32 || type == Type::float64) return;
        const bool are_words = type == Type::uint16 && brightest_of(colors) > 255;
        if (type == Type::uint16 && !are_words) warnings_.note(Correction::ply_color_range);
        decode_colors(colors, are_words ? 65535 : 255);
    }

    void check_faces() {
        const size_t vertices = result_.positions.size();
        if (vertices == 0 && !result_.has_faces()) throw Error({file_, "the file is empty", "export it again"});
        if (result_.has_faces()) result_.edges = {};
        if (std::ranges::any_of(result_.edges.vertices, [&](uint32_t vertex) { return vertex >= vertices; }))
            throw Error({file_, "an edge ends at a vertex that is not there", "count vertices from 0"});
        size_t corner = 0;
        for (size_t face = 0; face < result_.face_sizes.size(); ++face) {
            for (const size_t end = corner + result_.face_sizes[face]; corner < end; ++corner) {
                if (result_.corners[corner] < vertices) continue;
                throw Error({fmt::format("{}: face {}", file_, face),
                             fmt::format("there is no vertex {} among the {}", result_.corners[corner], vertices),
                             "count vertices from 0"});
            }
        }
        // Strips beside faces bring no attributes.
        if (!result_.corner_uvs.empty()) result_.corner_uvs.resize(result_.corners.size(), glm::vec2(0));
        if (!result_.face_colors.empty()) result_.face_colors.resize(result_.face_sizes.size(), glm::vec4(1));
        if (!result_.face_textures.empty()) result_.face_textures.resize(result_.face_sizes.size());
    }

    std::string file_;
    ply::Reader reader_;
    Warnings& warnings_;
    Polygons result_;
    bool repaired_ = false;
};

}  // namespace

float brightest_of(std::span<const glm::vec4> colors) {
    float brightest = 0;
    for (const glm::vec4 color : colors) brightest = std::max({brightest, color.r, color.g, color.b});
    return brightest;
}

void decode_colors(std::span<glm::vec4> colors, float white) {
    for (glm::vec4& color : colors) color = {srgb_to_linear(glm::min(glm::vec3(color) / white, 1.0f)), 1};
}

bool Polygons::has_faces() const {
    return std::ranges::any_of(face_sizes, [](uint32_t size) { return size >= 3; });
}

Polygons read_polygons(const fs::path& file, Warnings& warnings) {
    const std::string bytes = decode_text(read_maybe_gzipped(file));  // a binary file starts as text too
    return PolygonReader(bytes, file.string(), warnings).read();
}

}  // namespace tintype::ply
