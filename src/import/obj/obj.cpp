#include "import/obj/obj.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <glm/ext/matrix_transform.hpp>
#include <map>
#include <set>

#include "core/files.h"
#include "core/text.h"
#include "core/unicode.h"
#include "import/image_loader.h"
#include "import/obj/materials.h"
#include "import/obj/meshes.h"
#include "import/obj/statements.h"
#include "scene/geometry/mesh_ops.h"
#include "scene/geometry/tangents.h"

namespace tintype {
namespace obj {
namespace {

/// The materials of every MTL file that a model names.
class Library {
public:
    Library(const fs::path& model, const Geometry& geometry, Scene& scene, Warnings& warnings) : warnings_(warnings) {
        for (const Part& part : geometry.parts) {
            if (sought_.insert(part.material.name).second) sought_loosely_.insert(loosen(part.material.name));
        }
        for (const Reference& library : geometry.libraries) {
            if (const auto file = locate_source(scene, model.parent_path(), library.name, library.where, warnings)) {
                read(*file);
                continue;
            }
            warnings.add({library.where, fmt::format("the material library \"{}\" is missing", library.name),
                          "put it beside the model or correct the name"});
            incomplete_ = true;
        }
        // Renaming a model and its library breaks the reference between them.
        const bool wanted = std::ranges::any_of(geometry.parts, [](auto& part) { return !part.material.name.empty(); });
        if (!files_.empty() || !wanted) return;
        if (const auto twin = find_file(model.parent_path(), model.stem().string() + ".mtl")) {
            warnings.add({model.string(), fmt::format("materials are taken from \"{}\"", twin->path.string()), ""});
            scene.sources.push_back(twin->path);
            read(twin->path);
        }
    }

    /// A plain grey material if there is no such name.
    MtlMaterial find(const Reference& use) const {
        if (const auto found = by_name_.find(use.name); found != by_name_.end()) return found->second;
        if (const auto found = by_loose_name_.find(loosen(use.name)); found != by_loose_name_.end()) {
            return *found->second;
        }
        const bool unnamed = use.name.empty() || use.name == "(null)" || use.name == "None";
        if (!unnamed && !incomplete_) {
            warnings_.add({use.where, fmt::format("the material {} is not defined, so it is grey", quote(use.name)),
                           files_.empty() ? "name its library with mtllib" : "add it to the library with newmtl"});
        }
        return {.name = unnamed ? "default" : use.name};
    }

private:
    /// Without case or encoding, or a comment that could not be told from the name. A number after the # is no comment.
    static std::string loosen(std::string_view name) {
        const size_t mark = name.find(" #");
        const bool comment = mark != std::string_view::npos && !parse_integer(name.substr(mark + 2));
        return fold_name(comment ? trim(name.substr(0, mark)) : name);
    }

    /// The first definition of a name wins.
    void read(const fs::path& file) {
        if (!files_.insert(file.lexically_normal()).second) return;
        const auto is_sought = [&](const std::string& name) {
            return sought_.erase(name) + sought_loosely_.erase(loosen(name)) > 0;
        };
        for (const MtlMaterial& material : read_mtl(file, warnings_, is_sought)) {
            const MtlMaterial& kept = by_name_.try_emplace(material.name, material).first->second;
            by_loose_name_.try_emplace(loosen(material.name), &kept);
        }
    }

    Warnings& warnings_;
    std::set<fs::path> files_;
    std::set<std::string> sought_, sought_loosely_;  // the names that faces use, until they are defined
    std::map<std::string, MtlMaterial> by_name_;
    std::map<std::string, const MtlMaterial*> by_loose_name_;
    bool incomplete_ = false;
};

struct UsedMaterial {
    MtlMaterial mtl;
    std::vector<Mesh*> meshes;
};

/// Places each mesh, and returns the materials that the new objects' indices stand for.
std::vector<UsedMaterial> add_objects(const Geometry& geometry, const Library& library, Scene& scene) {
    std::vector<UsedMaterial> materials;
    std::map<std::string, MaterialId> ids;
    for (const Part& part : geometry.parts) {
        const auto [id, is_new] = ids.try_emplace(part.material.name);
        if (is_new) id->second = add(materials, {library.find(part.material)});
        const auto mesh = static_cast<MeshId>(scene.objects.size());
        materials[id->second].meshes.push_back(&scene.meshes[mesh]);
        scene.objects.push_back({.name = part.name.empty() ? scene.sources.front().stem().string() : part.name,
                                 .mesh = mesh,
                                 .material = id->second,
                                 .to_world = glm::translate(glm::dmat4(1), geometry.offset)});
    }
    return materials;
}

Texels texels_of(const MtlMap& map, const MtlMaterial& mtl) {
    const auto is_of = [&](const MtlValue& value) { return value.map && &*value.map == &map; };
    if (is_of(mtl.emission)) return Texels::light;
    return is_of(mtl.diffuse) || is_of(mtl.specular) ? Texels::reflectance : Texels::data;
}

void load_images(std::vector<UsedMaterial>& materials, const fs::path& model, ImageLoader& images, Warnings& warnings) {
    for (auto& [mtl, meshes] : materials) {
        const bool has_uvs = std::ranges::any_of(meshes, [](const Mesh* mesh) { return !mesh->uvs[0].empty(); });
        for (MtlMap* map : mtl.maps()) {
            if (has_uvs) {
                const fs::path folder = names_tiles(map->file) || find_file(mtl.folder, map->file)
                                            ? mtl.folder
                                            : folder_holding(model, map->file);
                map->image = images.request_file(folder, map->file, map->where, texels_of(*map, mtl));
            } else {
                warnings.add({map->where,
                              fmt::format("the texture \"{}\" is left out: its faces have no coordinates", map->file),
                              "export the model with its UVs"});
            }
        }
    }
    images.finish();
}

float typical_uv_length(const std::vector<Mesh*>& meshes) {
    double area = 0, uv_area = 0;
    for (const Mesh* mesh : meshes) {
        const std::vector<glm::vec3>& p = mesh->positions;
        const std::vector<glm::vec2>& uv = mesh->uvs[0];
        if (uv.empty()) continue;
        for (const glm::uvec3 t : mesh->triangles) {
            area += glm::length(glm::cross(glm::dvec3(p[t.y] - p[t.x]), glm::dvec3(p[t.z] - p[t.x])));
            uv_area += std::abs(glm::determinant(glm::dmat2(uv[t.y] - uv[t.x], uv[t.z] - uv[t.x])));
        }
    }
    return uv_area > 0 ? std::min(std::sqrt(area / uv_area), max_coordinate) : 1;
}

void add_material(const UsedMaterial& used, Scene& scene, TextureContents& contents, Warnings& warnings) {
    const MaterialUse use{.vertex_colors = !used.meshes.front()->colors.empty(),
                          .uv_length = used.mtl.bump.map || used.mtl.normal.map ? typical_uv_length(used.meshes) : 1};
    const Material& material = scene.materials.emplace_back(convert_material(used.mtl, use, scene, contents, warnings));
    if (material.relief.normal_map == none) return;
    const glm::mat2 up_the_image(1, 0, 0, -1);  // where a normal map's green points
    for (Mesh* mesh : used.meshes) generate_tangents(*mesh, 0, up_the_image);
}

/// Some exporters have `d` backwards.
void reveal_if_invisible(Scene& scene, Warnings& warnings) {
    if (!std::ranges::all_of(scene.materials, &Input::is_zero, &Material::opacity)) return;
    warnings.add({scene.sources.front().string(), "\"d 0\" would hide every surface, so it is read as opaque", ""});
    for (Material& material : scene.materials) material.opacity.factor = glm::vec3(1);
}

/// Leaves one part for each value of `key(part)`, and gives their meshes as the file has them.
template <class Key>
std::vector<Mesh> take_joined_meshes(Geometry& geometry, const Key& key) {
    std::deque<Part> joined;
    std::map<std::string, Part*> by_key;
    for (Part& part : geometry.parts) {
        Part*& first = by_key[key(part)];
        if (first == nullptr) {
            first = &joined.emplace_back(std::move(part));
        } else {
            first->triangles.insert(first->triangles.end(), part.triangles.begin(), part.triangles.end());
        }
    }
    geometry.parts = std::move(joined);
    std::vector<Mesh> meshes = take_meshes(geometry);
    for (Mesh& mesh : meshes) {
        for (glm::vec3& position : mesh.positions) position = glm::dvec3(position) + geometry.offset;
    }
    return meshes;
}

}  // namespace
}  // namespace obj

Scene import_obj(const fs::path& file, const ImportOptions& /*options*/, Warnings& warnings) {
    obj::Geometry geometry = obj::read_geometry(file, obj::Polypaint::read, warnings);
    Scene scene{.conventions = {.is_model = true}, .sources = {file}};
    const obj::Library library(file, geometry, scene, warnings);

    for (glm::vec2& uv : geometry.uvs) uv.y = 1 - uv.y;
    obj::apply_smoothing_groups(geometry);
    scene.meshes = obj::take_meshes(geometry);
    for (Mesh& mesh : scene.meshes) wind_to_match_normals(mesh);

    std::vector<obj::UsedMaterial> materials = obj::add_objects(geometry, library, scene);
    ImageLoader images(scene, warnings);
    obj::load_images(materials, file, images, warnings);
    obj::TextureContents contents;
    for (const obj::UsedMaterial& material : materials) obj::add_material(material, scene, contents, warnings);
    images.fit_textures();
    obj::reveal_if_invisible(scene, warnings);
    return scene;
}

Mesh read_obj_mesh(const fs::path& file, Warnings& warnings) {
    obj::Geometry geometry = obj::read_geometry(file, obj::Polypaint::ignored, warnings);
    return std::move(obj::take_joined_meshes(geometry, [](const obj::Part&) { return std::string(); }).front());
}

std::vector<ObjPart> read_obj_parts(const fs::path& file, bool with_materials, Scene& scene, Warnings& warnings) {
    obj::Geometry geometry = obj::read_geometry(file, obj::Polypaint::ignored, warnings);
    std::optional<obj::Library> library;
    if (with_materials && !geometry.libraries.empty()) library.emplace(file, geometry, scene, warnings);

    std::vector<ObjPart> parts;
    for (Mesh& mesh : obj::take_joined_meshes(geometry, [](const obj::Part& part) { return part.material.name; })) {
        const obj::Reference& use = geometry.parts[parts.size()].material;
        ObjPart& part = parts.emplace_back(ObjPart{use.name, std::move(mesh)});
        if (library) part.material = library->find(use);
        if (part.material && part.material->where.empty()) part.material.reset();  // it is not defined
    }
    return parts;
}

}  // namespace tintype
