#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <numeric>
#include <utility>

#include "core/decode_text.h"
#include "core/text.h"
#include "import/formats.h"
#include "import/gzip.h"
#include "import/image_loader.h"
#include "import/ply/reader.h"
#include "scene/geometry/mesh_ops.h"

namespace tintype {
namespace {

using ply::Element;
using ply::Row;

/// What a file says of its surface. Faces may come before vertices, so nothing is triangulated until the end.
struct Polygons {
    std::vector<glm::dvec3> positions;
    std::vector<glm::vec3> normals;
    std::vector<glm::vec2> uvs;
    std::vector<glm::vec4> colors;

    std::vector<uint32_t> corners;  // of every face, end to end
    std::vector<uint32_t> face_sizes;
    std::vector<glm::vec2> corner_uvs;
    std::vector<glm::vec4> face_colors;

    std::vector<std::string> texture_files;
};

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

        const bool has_normal = normal.present(), has_uv = uv.present(), has_color = color.present();
        result_.positions.reserve(element.rows);
        result_.normals.reserve(has_normal ? element.rows : 0);
        result_.uvs.reserve(has_uv ? element.rows : 0);
        reader_.read(element, [&](const Row& row) {
            result_.positions.push_back(position.read(row));
            if (!in_range(result_.positions.back())) {
                throw Error({reader_.where(), "a position is not finite, or is beyond 1e18", "repair the mesh"});
            }
            if (has_normal) result_.normals.push_back(finite(normal.read(row)));
            if (has_uv) result_.uvs.push_back(finite(uv.read(row)));
            if (has_color) result_.colors.push_back(read_color(element, color, row));
        });
    }

    void read_faces(const Element& element) {
        const size_t indices = index_column(element);
        const std::optional<size_t> texcoord = element.find_list({"texcoord"});
        const Columns<3> color = color_columns(element);
        const bool has_color = color.present();
        if (texcoord) result_.corner_uvs.resize(result_.corners.size(), glm::vec2(0));  // for any strips before them
        if (has_color) result_.face_colors.resize(result_.face_sizes.size(), glm::vec4(1));
        result_.face_sizes.reserve(element.rows);
        result_.corners.reserve(3 * element.rows);
        reader_.read(element, [&](const Row& row) {
            const std::vector<double>& face = row.lists[indices];
            for (const double index : face) result_.corners.push_back(to_index(index));
            result_.face_sizes.push_back(face.size());
            if (has_color) result_.face_colors.push_back(read_color(element, color, row));
            if (!texcoord) return;
            const std::vector<double>& uvs = row.lists[*texcoord];
            for (size_t i = 0; i < 2 * face.size(); i += 2) {
                result_.corner_uvs.push_back(
                    finite(i + 1 < uvs.size() ? glm::dvec2(uvs[i], uvs[i + 1]) : glm::dvec2(0)));
            }
        });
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

    glm::vec4 read_color(const Element& element, const Columns<3>& columns, const Row& row) {
        glm::vec3 color = glm::max(finite(columns.read(row)), 0.0f);
        const ply::Type type = element.properties[*columns.of[0]].type;
        if (type != ply::Type::float32 && type != ply::Type::float64) {
            color = glm::min(color / (type == ply::Type::uint16 ? 65535.0f : 255.0f), 1.0f);
            color = {srgb_to_linear(color.r), srgb_to_linear(color.g), srgb_to_linear(color.b)};
        }
        return {color, 1};
    }

    void check_faces() {
        const size_t vertices = result_.positions.size();
        if (std::ranges::none_of(result_.face_sizes, [](uint32_t size) { return size >= 3; })) {
            throw Error({file_, vertices == 0 ? "the file is empty" : "this is a point cloud: it has no faces",
                         "reconstruct a surface from it, or export a mesh"});
        }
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
    }

    std::string file_;
    ply::Reader reader_;
    Warnings& warnings_;
    Polygons result_;
    bool repaired_ = false;
};

Polygons read_polygons(const fs::path& file, Warnings& warnings) {
    const std::string bytes = decode_text(read_maybe_gzipped(file));  // a binary file starts as text too
    return PolygonReader(bytes, file.string(), warnings).read();
}

template <class Value>
void gather(std::vector<Value>& values, std::span<const uint32_t> indices) {
    if (values.empty()) return;
    std::vector<Value> gathered;
    gathered.reserve(indices.size());
    for (const uint32_t index : indices) gathered.push_back(values[index]);
    values = std::move(gathered);
}

/// Gives each corner a vertex of its own, where the faces have UVs or the only colours.
void move_face_attributes_to_vertices(Polygons& polygons) {
    const bool color_by_face = polygons.colors.empty() && !polygons.face_colors.empty();
    if (!color_by_face && polygons.corner_uvs.empty()) return;
    gather(polygons.positions, polygons.corners);
    gather(polygons.normals, polygons.corners);
    gather(polygons.uvs, polygons.corners);
    gather(polygons.colors, polygons.corners);
    std::iota(polygons.corners.begin(), polygons.corners.end(), 0);
    if (!polygons.corner_uvs.empty()) polygons.uvs = std::move(polygons.corner_uvs);
    for (size_t face = 0; color_by_face && face < polygons.face_sizes.size(); ++face) {
        polygons.colors.insert(polygons.colors.end(), polygons.face_sizes[face], polygons.face_colors[face]);
    }
}

Mesh to_mesh(Polygons polygons, std::vector<glm::vec3> positions, const std::string& file, Warnings& warnings) {
    Mesh mesh{.positions = std::move(positions),
              .normals = std::move(polygons.normals),
              .uvs = {std::move(polygons.uvs)},
              .colors = std::move(polygons.colors)};
    mesh.triangles.reserve(polygons.face_sizes.size());
    std::span<const uint32_t> rest = polygons.corners;
    for (const uint32_t size : polygons.face_sizes) {
        if (size == 3) {
            mesh.triangles.emplace_back(rest[0], rest[1], rest[2]);
        } else if (size < 3) {
            warnings.add({file, "faces with fewer than three corners are left out", ""});
        } else if (!triangulate(mesh.positions, rest.first(size), mesh.triangles)) {
            warnings.add({file, "a face crosses itself, so its triangles are a guess", "triangulate it on export"});
        }
        rest = rest.subspan(size);
    }
    return mesh;
}

/// MeshLab names a texture in a comment, and puts v = 0 at its bottom.
void apply_texture(Scene& scene, std::span<const std::string> names, Warnings& warnings) {
    const fs::path file = scene.sources.front();
    if (names.empty() || scene.meshes.front().uvs[0].empty()) return;
    if (names.size() > 1) warnings.add({file.string(), "the first of several textures covers every face", ""});
    ImageLoader images(scene, warnings);
    const ImageId image = images.request_file(file.parent_path(), names.front(), file.string(), Texels::reflectance);
    if (image == none) return;
    const ImageTexture texture{.image = image, .mapping = {.transform = {1, 0, 0, -1, 0, 1}}, .srgb = true};
    scene.materials.front().lobes.front().color = {1, add(scene.textures, texture)};
    images.finish();
}

}  // namespace

Mesh read_ply_mesh(const fs::path& file, Warnings& warnings) {
    Polygons polygons = read_polygons(file, warnings);
    std::vector<glm::vec3> positions(polygons.positions.begin(), polygons.positions.end());
    return to_mesh(std::move(polygons), std::move(positions), file.string(), warnings);
}

Scene import_ply(const fs::path& file, const ImportOptions& /*options*/, Warnings& warnings) {
    Polygons polygons = read_polygons(file, warnings);
    move_face_attributes_to_vertices(polygons);
    const std::vector<std::string> textures = polygons.texture_files;
    auto [positions, offset] = narrow_positions(polygons.positions);
    Mesh mesh = to_mesh(std::move(polygons), std::move(positions), file.string(), warnings);
    if (std::ranges::any_of(mesh.colors, [](glm::vec4 color) { return color.r > 1 || color.g > 1 || color.b > 1; })) {
        warnings.add({file.string(), "colours above 1 are taken as 1", "export them as bytes, or from 0 to 1"});
        for (glm::vec4& color : mesh.colors) color = glm::min(color, 1.0f);
    }
    wind_to_match_normals(mesh);
    Scene scene = single_mesh_scene(file, std::move(mesh), offset);
    apply_texture(scene, textures, warnings);
    return scene;
}

}  // namespace tintype
