#include <algorithm>
#include <glm/common.hpp>
#include <map>
#include <numeric>
#include <utility>

#include "core/text.h"
#include "import/formats.h"
#include "import/image_loader.h"
#include "import/ply/polygons.h"
#include "import/strokes.h"
#include "scene/geometry/mesh_ops.h"
#include "scene/geometry/vertices.h"

namespace tintype {
namespace {

using ply::Polygons;

template <class Value>
void gather(std::vector<Value>& values, std::span<const uint32_t> indices) {
    if (values.empty()) return;
    std::vector<Value> gathered;
    gathered.reserve(indices.size());
    for (const uint32_t index : indices) gathered.push_back(values[index]);
    values = std::move(gathered);
}

void gather_vertices(Polygons& polygons, std::span<const uint32_t> indices) {
    gather(polygons.positions, indices);
    gather(polygons.normals, indices);
    gather(polygons.uvs, indices);
    gather(polygons.colors, indices);
}

/// Gives each corner a vertex of its own, where the faces have UVs or the only colours.
void move_face_attributes_to_vertices(Polygons& polygons) {
    const bool color_by_face = polygons.colors.empty() && !polygons.face_colors.empty();
    if (!color_by_face && polygons.corner_uvs.empty()) return;
    gather_vertices(polygons, polygons.corners);
    std::iota(polygons.corners.begin(), polygons.corners.end(), 0);
    if (!polygons.corner_uvs.empty()) polygons.uvs = std::move(polygons.corner_uvs);
    for (size_t face = 0; color_by_face && face < polygons.face_sizes.size(); ++face) {
        polygons.colors.insert(polygons.colors.end(), polygons.face_sizes[face], polygons.face_colors[face]);
    }
}

/// A few stray points would leave the rest a speck in the picture, and round them coarsely.
void drop_strays(Polygons& cloud, const std::string& file, Warnings& warnings) {
    const std::vector<uint32_t> strays = find_strays(cloud.positions);
    if (strays.empty()) return;
    warnings.add({file, "lone points that lie far from all the rest are left out: " + format_count(strays.size()), ""});
    std::vector<uint32_t> kept(cloud.positions.size());
    std::iota(kept.begin(), kept.end(), 0);
    std::erase_if(kept, [&](uint32_t i) { return std::ranges::binary_search(strays, i); });
    gather_vertices(cloud, kept);
}

/// Moves the vertices' attributes out of `polygons`.
Mesh take_vertices(Polygons& polygons, std::vector<glm::vec3> positions) {
    polygons.positions = {};
    return {.positions = std::move(positions),
            .normals = std::move(polygons.normals),
            .uvs = {std::move(polygons.uvs)},
            .colors = std::move(polygons.colors)};
}

/// Returns the texture of each triangle, if the faces have their own.
std::vector<uint32_t> add_triangles(const Polygons& polygons, Mesh& mesh, const std::string& file, Warnings& warnings) {
    std::vector<uint32_t> textures;
    mesh.triangles.reserve(polygons.face_sizes.size());
    std::span<const uint32_t> rest = polygons.corners;
    for (size_t face = 0; face < polygons.face_sizes.size(); ++face) {
        const uint32_t size = polygons.face_sizes[face];
        if (size == 3) {
            mesh.triangles.emplace_back(rest[0], rest[1], rest[2]);
        } else if (size < 3) {
            warnings.add({file, "faces with fewer than three corners are left out", ""});
        } else if (!triangulate(mesh.positions, rest.first(size), mesh.triangles)) {
            warnings.add({file, "a face crosses itself, so its triangles are a guess", "triangulate it on export"});
        }
        if (!polygons.face_textures.empty()) textures.resize(mesh.triangles.size(), polygons.face_textures[face]);
        rest = rest.subspan(size);
    }
    return textures;
}

/// Leaves an object and a material for each texture that a triangle has. Returns the texture of each.
std::vector<uint32_t> split_by_texture(Scene& scene, std::span<const uint32_t> textures, uint32_t named) {
    const Mesh whole = std::move(scene.meshes.front());
    const Object object = scene.objects.front();
    const Material material = scene.materials.front();
    scene.meshes.clear();
    scene.objects.clear();
    scene.materials.clear();

    std::map<uint32_t, std::vector<glm::uvec3>> groups;
    for (size_t i = 0; i < textures.size(); ++i) groups[std::min(textures[i], named)].push_back(whole.triangles[i]);
    std::vector<uint32_t> order;
    for (const auto& [texture, triangles] : groups) {
        Object& part = scene.objects.emplace_back(object);
        part.mesh = add(scene.meshes, part_of(whole, triangles));
        part.material = add(scene.materials, material);
        scene.materials.back().name = fmt::format("texture {}", texture);
        order.push_back(texture);
    }
    return order;
}

/// MeshLab names textures in comments, and puts v = 0 at their bottom.
void apply_textures(Scene& scene, std::span<const std::string> names, std::span<const uint32_t> of_triangles,
                    Warnings& warnings) {
    const fs::path file = scene.sources.front();
    if (names.empty() || scene.meshes.front().uvs[0].empty()) return;
    std::vector<uint32_t> of_materials{0};
    if (names.size() > 1 && of_triangles.empty()) {
        warnings.add({file.string(), "no face has a texnumber, so the first of several textures covers them all", ""});
    } else if (names.size() > 1) {
        warnings.note(Correction::ply_atlases);
        of_materials = split_by_texture(scene, of_triangles, names.size());
    }

    ImageLoader images(scene, warnings);
    for (size_t i = 0; i < of_materials.size(); ++i) {
        if (of_materials[i] >= names.size()) continue;  // as MeshLab marks faces that no photograph saw
        const ImageId image =
            images.request_file(file.parent_path(), names[of_materials[i]], file.string(), Texels::reflectance);
        if (image == none) continue;
        const ImageTexture texture{.image = image, .mapping = {.transform = {1, 0, 0, -1, 0, 1}}, .srgb = true};
        scene.materials[i].lobes.front().color = {1, add(scene.textures, texture)};
        scene.materials[i].is_placeholder = false;
    }
    images.finish();
}

}  // namespace

Mesh read_ply_mesh(const fs::path& file, Warnings& warnings) {
    Polygons polygons = ply::read_polygons(file, warnings);
    if (!polygons.has_faces()) {
        throw Error({file.string(), "this is a point cloud: it has no faces",
                     "reconstruct a surface from it, or export a mesh"});
    }
    Mesh mesh = take_vertices(polygons, {polygons.positions.begin(), polygons.positions.end()});
    add_triangles(polygons, mesh, file.string(), warnings);
    return mesh;
}

Scene import_ply(const fs::path& file, const ImportOptions& options, Warnings& warnings) {
    return ply::scene_of(ply::read_polygons(file, warnings), file, options, warnings);
}

Scene ply::scene_of(Polygons polygons, const fs::path& file, const ImportOptions& options, Warnings& warnings) {
    if (polygons.has_faces()) {
        move_face_attributes_to_vertices(polygons);
    } else if (polygons.edges.sizes.empty()) {
        drop_strays(polygons, file.string(), warnings);
    }
    auto [positions, offset] = narrow_positions(polygons.positions);
    Mesh mesh = take_vertices(polygons, std::move(positions));
    if (const float brightest = brightest_of(mesh.colors); brightest > 16 && brightest <= 255) {
        warnings.note(Correction::ply_color_range);  // they are bytes, which have been written as floats
        decode_colors(mesh.colors, 255);
    } else if (brightest > 1) {
        warnings.add({file.string(), "colours above 1 are taken as 1", "export them as bytes, or from 0 to 1"});
        for (glm::vec4& color : mesh.colors) color = glm::min(color, 1.0f);
    }

    std::vector<uint32_t> textures;
    if (polygons.has_faces()) {
        textures = add_triangles(polygons, mesh, file.string(), warnings);
        wind_to_match_normals(mesh);
    } else if (polygons.edges.sizes.empty()) {
        mesh = draw_points(std::move(mesh), options.point_size);
    } else {
        mesh = draw_lines(std::move(mesh), polygons.edges, options.point_size, file.string());
    }
    Scene scene = single_mesh_scene(file, std::move(mesh), offset);
    scene.conventions.is_faceted = polygons.has_faces();
    apply_textures(scene, polygons.texture_files, textures, warnings);
    return scene;
}

}  // namespace tintype
