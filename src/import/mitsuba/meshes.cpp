#include "import/mitsuba/meshes.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <glm/geometric.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <glm/matrix.hpp>
#include <glm/vector_relational.hpp>
#include <tuple>

#include "core/files.h"
#include "import/expansion.h"
#include "import/formats.h"
#include "import/mitsuba/serialized.h"
#include "scene/geometry/mesh_ops.h"
#include "scene/geometry/shapes.h"
#include "scene/geometry/vertices.h"

namespace tintype::mitsuba {
namespace {

using FileContents = std::map<fs::path, std::string>;

/// On the face of the cube that looks along `normal`, the directions in which Mitsuba's u and v increase.
std::pair<glm::vec3, glm::vec3> cube_face_axes(glm::vec3 normal) {
    if (normal.x != 0) return {{0, 1, 0}, {0, 0, -normal.x}};
    if (normal.z != 0) return {{0, normal.z, 0}, {1, 0, 0}};
    if (normal.y > 0) return {{-1, 0, 0}, {0, 0, -1}};
    return {{0, 0, 1}, {1, 0, 0}};
}

Mesh make_cube() {
    Mesh mesh = make_box();
    for (const glm::uvec3 corners : mesh.triangles) {
        const glm::vec3 a = mesh.positions[corners.x], b = mesh.positions[corners.y], c = mesh.positions[corners.z];
        const auto [along_u, along_v] = cube_face_axes(glm::normalize(glm::cross(b - a, c - a)));
        for (const uint32_t vertex : {corners.x, corners.y, corners.z}) {
            const glm::vec3 point = mesh.positions[vertex];
            mesh.uvs[0][vertex] = (glm::vec2(glm::dot(point, along_u), glm::dot(point, along_v)) + 1.0f) / 2.0f;
        }
    }
    return mesh;
}

/// u is the radius and v the angle.
Mesh make_polar_disk() {
    Mesh mesh = make_disk();
    for (glm::vec2& uv : mesh.uvs[0]) uv = {1 - uv.y, uv.x};
    return mesh;
}

Mesh make_primitive(const std::string& type) {
    if (type == "rectangle") return make_quad();
    if (type == "cube") return make_cube();
    return type == "disk" ? make_polar_disk() : make_cylinder();
}

void flip_v(Mesh& mesh) {
    for (glm::vec2& uv : mesh.uvs[0]) uv.y = 1 - uv.y;
}

/// With texture coordinates as the file has them.
Mesh read_mesh(const MeshRecipe& recipe, const FileContents& serialized, ObjParts& parts, Warnings& warnings) {
    if (recipe.file.empty()) return make_primitive(recipe.type);
    if (recipe.type == "ply") return read_ply_mesh(recipe.file, warnings);
    if (recipe.type == "obj part") return std::move(parts.lower_bound({recipe.file, false})->second[recipe.index].mesh);
    if (recipe.type == "obj") return read_obj_mesh(recipe.file, warnings);
    return read_serialized_mesh(serialized.at(recipe.file), recipe.index, recipe.file.string());
}

void distort(Mesh& mesh, const glm::mat3& distortion, const std::string& where) {
    if (distortion == glm::mat3(1)) return;
    const glm::mat3 for_normals = glm::transpose(glm::inverse(distortion));
    for (glm::vec3& position : mesh.positions) position = distortion * position;
    for (glm::vec3& normal : mesh.normals) normal = for_normals * normal;

    const auto fits = [](glm::vec3 v) { return glm::all(glm::lessThanEqual(glm::abs(v), glm::vec3(max_coordinate))); };
    if (std::ranges::all_of(mesh.positions, fits) && std::ranges::all_of(mesh.normals, fits)) return;
    throw Error({where, "the transform stretches the mesh too far", "scale its axes more alike"});
}

/// In Mitsuba the shading normal says which side is the front. Without stored normals that follows from the order of
/// the corners once they are placed, so a mirror turns such a mesh inside out.
void orient(Mesh& mesh, const MeshRecipe& recipe) {
    if (recipe.face_normals) {
        mesh.normals.clear();
    } else if (mesh.normals.empty()) {
        mesh.normals = smooth_normals(mesh.positions, mesh.triangles);
    } else {
        wind_to_match_normals(mesh);
    }
}

/// The unit vector along increasing u.
glm::vec3 face_tangent(const Mesh& mesh, glm::uvec3 corners) {
    const glm::dvec3 edge1 = mesh.positions[corners.y] - mesh.positions[corners.x];
    const glm::dvec3 edge2 = mesh.positions[corners.z] - mesh.positions[corners.x];
    glm::dvec3 tangent = edge1;
    if (const std::vector<glm::vec2>& uvs = mesh.uvs[0]; !uvs.empty()) {
        const glm::dvec2 step1 = uvs[corners.y] - uvs[corners.x], step2 = uvs[corners.z] - uvs[corners.x];
        const double area = step1.x * step2.y - step1.y * step2.x;
        if (area != 0) tangent = (step2.y * edge1 - step1.y * edge2) / area;
    }
    return glm::length(tangent) > 0 ? glm::normalize(tangent) : glm::dvec3(1, 0, 0);
}

/// Gives each triangle its own vertices and one tangent frame, which is right-handed even where the UVs are mirrored.
void add_face_tangents(Mesh& mesh) {
    std::vector<uint32_t> sources;
    std::vector<glm::vec4> tangents;
    for (glm::uvec3& corners : mesh.triangles) {
        tangents.insert(tangents.end(), 3, glm::vec4(face_tangent(mesh, corners), 1));
        const auto first = static_cast<uint32_t>(sources.size());
        sources.insert(sources.end(), {corners.x, corners.y, corners.z});
        corners = first + glm::uvec3(0, 1, 2);
    }
    select_vertices(mesh, sources);
    mesh.tangents = std::move(tangents);
}

void follow_recipe(Mesh& mesh, const MeshRecipe& recipe, const std::string& where) {
    distort(mesh, recipe.distortion, where);
    if (!recipe.file.empty()) orient(mesh, recipe);
    if (recipe.flip_v) flip_v(mesh);
    if (recipe.tangents) add_face_tangents(mesh);
}

/// Calls `work` with each index below `count`, in parallel, and throws the first one's Error whichever thread meets it.
template <class Work>
void for_each_in_parallel(size_t count, const Work& work) {
    std::vector<std::optional<Problem>> failures(count);
    tbb::parallel_for(size_t{0}, count, [&](size_t i) {
        try {
            work(i);
        } catch (const Error& error) {
            failures[i] = error.problem();
        }
    });
    for (const std::optional<Problem>& failure : failures) {
        if (failure) throw Error(*failure);
    }
}

std::vector<Mesh> read_meshes(const std::vector<const MeshRecipe*>& recipes, ObjParts& parts, Warnings& warnings) {
    FileContents serialized;  // one file often holds all of a scene's meshes
    for (const MeshRecipe* recipe : recipes) {
        if (recipe->type == "serialized" && !serialized.contains(recipe->file))
            serialized[recipe->file] = read_file(recipe->file);
    }
    std::vector<Mesh> meshes(recipes.size());
    std::vector<Warnings> noted(recipes.size());
    for_each_in_parallel(recipes.size(),
                         [&](size_t i) { meshes[i] = read_mesh(*recipes[i], serialized, parts, noted[i]); });
    for (const Warnings& each : noted) {
        for (const std::string& line : each.lines()) warnings.add({.cause = line});
    }
    return meshes;
}

bool same_source(const MeshRecipe& a, const MeshRecipe& b) {
    return a.type == b.type && a.file == b.file && a.index == b.index;
}

}  // namespace

bool MeshRecipe::operator<(const MeshRecipe& other) const {
    const auto order = std::tie(type, file, index, face_normals, flip_v, tangents) <=>
                       std::tie(other.type, other.file, other.index, other.face_normals, other.flip_v, other.tangents);
    if (order != 0) return order < 0;
    const double *mine = glm::value_ptr(distortion), *theirs = glm::value_ptr(other.distortion);
    return std::lexicographical_compare(mine, mine + 9, theirs, theirs + 9);
}

MeshId MeshLoader::request(const MeshRecipe& recipe, const std::string& where) {
    const auto [entry, is_new] = requests_.try_emplace(recipe);
    if (is_new) entry->second = {add(scene_.meshes, {}), where};
    return entry->second.mesh;
}

const std::vector<ObjPart>& MeshLoader::parts_of(const fs::path& file, bool with_materials) {
    const auto [entry, is_new] = parts_.try_emplace({file, with_materials});
    if (is_new) entry->second = read_obj_parts(file, with_materials, scene_, warnings_);
    return entry->second;
}

void MeshLoader::finish() {
    struct Job {
        const MeshRecipe& recipe;
        const Place& place;
        size_t source;
    };
    std::vector<const MeshRecipe*> sources;  // recipes sort by their source first
    std::vector<Job> jobs;
    jobs.reserve(requests_.size());
    for (const auto& [recipe, place] : requests_) {
        if (sources.empty() || !same_source(*sources.back(), recipe)) sources.push_back(&recipe);
        jobs.push_back({recipe, place, sources.size() - 1});
    }
    std::vector<Mesh> originals = read_meshes(sources, parts_, warnings_);
    parts_.clear();

    const auto is_copy = [&](size_t i) { return i + 1 < jobs.size() && jobs[i + 1].source == jobs[i].source; };
    TriangleBudget budget;
    for (size_t i = 0; i < jobs.size(); ++i) {
        const Mesh& mesh = originals[jobs[i].source];
        if (!is_copy(i)) continue;
        budget.spend(static_cast<double>(std::max(mesh.triangles.size(), mesh.positions.size() / 3)),
                     jobs[i].place.where,
                     "each stretched shape is a copy, so put the mesh in a shapegroup and stretch its instances");
    }
    budget.check_memory();
    for (size_t i = 0; i < jobs.size(); ++i) {
        Mesh& original = originals[jobs[i].source];
        scene_.meshes[jobs[i].place.mesh] = is_copy(i) ? Mesh(original) : std::move(original);
    }
    for_each_in_parallel(jobs.size(), [&](size_t i) {
        follow_recipe(scene_.meshes[jobs[i].place.mesh], jobs[i].recipe, jobs[i].place.where);
    });
    requests_.clear();
}

}  // namespace tintype::mitsuba
