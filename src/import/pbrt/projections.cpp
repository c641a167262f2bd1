#include "import/pbrt/projections.h"

#include <array>
#include <cmath>
#include <glm/gtc/type_ptr.hpp>
#include <numbers>
#include <tuple>

#include "scene/geometry/mesh_ops.h"
#include "scene/geometry/shapes.h"
#include "scene/geometry/vertices.h"

namespace tintype::pbrt {
namespace {

using std::numbers::pi;

constexpr size_t max_copied_triangles = size_t{1} << 24;

/// What each UV set must hold for a texture or a material.
struct Needs {
    std::array<const TextureProjection*, max_uv_sets> of_set{};
    bool clash = false;

    void include(const Needs& other) {
        clash = clash || other.clash;
        for (uint32_t set = 0; set < max_uv_sets; ++set) {
            if (other.of_set[set] == nullptr) continue;
            clash = clash || (of_set[set] != nullptr && *of_set[set] != *other.of_set[set]);
            of_set[set] = other.of_set[set];
        }
    }

    void include(const std::vector<Needs>& of_texture, std::initializer_list<Input> inputs) {
        for (const Input& input : inputs) {
            if (input.texture != none) include(of_texture[input.texture]);
        }
    }
};

std::vector<Needs> needs_of_materials(const Scene& scene, const std::map<TextureId, TextureProjection>& projections) {
    std::vector<Needs> textures(scene.textures.size()), materials(scene.materials.size());
    for (const auto& [id, projection] : projections) textures[id].of_set[projection.uv_set] = &projection;
    for (TextureId id = 0; id < textures.size(); ++id) {
        if (const auto* product = std::get_if<ProductTexture>(&scene.textures[id])) {
            textures[id].include(textures, {product->a, product->b});
        } else if (const auto* mix = std::get_if<MixTexture>(&scene.textures[id])) {
            textures[id].include(textures, {mix->a, mix->b, mix->amount});
        }
    }
    for (MaterialId id = 0; id < materials.size(); ++id) {
        const Material& material = scene.materials[id];
        materials[id].include(textures, {material.opacity, material.relief.height});
        for (const Lobe& lobe : material.lobes) {
            materials[id].include(
                textures, {lobe.color, lobe.f0, lobe.eta, lobe.k, lobe.roughness, lobe.roughness_v.value_or(Input())});
        }
        if (!material.choice) continue;
        materials[id].include(textures, {material.choice->amount});
        materials[id].include(materials[material.choice->first]);
        materials[id].include(materials[material.choice->second]);
    }
    return materials;
}

glm::vec2 project(const TextureProjection& projection, glm::dvec3 world) {
    const glm::dvec3 p = projection.from_world * glm::dvec4(world, 1);
    const double turn = std::atan2(p.y, p.x) / (2 * pi);
    glm::dvec2 uv = p;
    if (projection.kind == TextureProjection::Kind::cylindrical) uv = {turn + 0.5, p.z};
    if (projection.kind == TextureProjection::Kind::spherical) {
        uv = {std::atan2(std::hypot(p.x, p.y), p.z) / pi, turn - std::floor(turn)};
    }
    return glm::clamp(uv, -max_coordinate, max_coordinate);
}

/// Corners get vertices of their own, so that a triangle can cross the seam of a round projection.
Mesh unweld(Mesh mesh) {
    std::vector<uint32_t> sources;
    for (glm::uvec3& triangle : mesh.triangles) {
        for (int i = 0; i < 3; ++i) triangle[i] = add(sources, triangle[i]);
    }
    select_vertices(mesh, sources);
    return mesh;
}

void add_uv_set(Mesh& unwelded, const glm::dmat4& to_world, const TextureProjection& projection) {
    std::vector<glm::vec2>& uvs = unwelded.uvs[projection.uv_set];
    for (const glm::vec3 position : unwelded.positions) {
        uvs.push_back(project(projection, to_world * glm::dvec4(position, 1)));
    }
    if (projection.kind == TextureProjection::Kind::planar) return;
    const int around = projection.kind == TextureProjection::Kind::spherical ? 1 : 0;
    for (size_t i = 0; i < uvs.size(); ++i) uvs[i][around] -= std::round(uvs[i][around] - uvs[i - i % 3][around]);
}

}  // namespace

bool TextureProjection::operator<(const TextureProjection& other) const {
    if (kind != other.kind || uv_set != other.uv_set)
        return std::tie(kind, uv_set) < std::tie(other.kind, other.uv_set);
    const double *mine = glm::value_ptr(from_world), *theirs = glm::value_ptr(other.from_world);
    return std::lexicographical_compare(mine, mine + 16, theirs, theirs + 16);
}

void bake_projections(const std::map<TextureId, TextureProjection>& projections, const Context& context) {
    if (projections.empty()) return;
    Scene& scene = context.scene;
    const std::string file = scene.sources.front().string();
    const std::vector<Needs> needs_of = needs_of_materials(scene, projections);
    const Mesh sphere = make_sphere_mesh({256, 128});
    size_t copied = 0;
    for (Object& object : scene.objects) {
        const Needs& needs = needs_of[object.material];
        if (needs.of_set == Needs().of_set) continue;
        if (needs.clash) context.warnings.add({file, "two projected textures of one material share a mapping", ""});
        const Mesh& shared = object.mesh == unit_sphere ? sphere : scene.meshes[object.mesh];
        copied += shared.triangles.size();
        if (copied > max_copied_triangles) {
            context.warnings.add({file, "beyond 2^24 triangles, projected textures are mapped by UV", ""});
            return;
        }
        Mesh mesh = unweld(shared);
        for (const TextureProjection* projection : needs.of_set) {
            if (projection != nullptr) add_uv_set(mesh, object.to_world, *projection);
        }
        object.mesh = add(scene.meshes, std::move(mesh));
    }
}

}  // namespace tintype::pbrt
