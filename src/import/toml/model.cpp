#include "import/toml/model.h"

#include <algorithm>
#include <cmath>
#include <glm/matrix.hpp>
#include <glm/vector_relational.hpp>

#include "core/error.h"
#include "scene/geometry/mesh_ops.h"
#include "scene/references.h"

namespace tintype::native {
namespace {

void shift(uint32_t& index, size_t by) {
    if (index != none) index += by;
}

void shift_textures(auto& part, size_t by) {
    for_each_texture(part, [&](TextureId& texture) { shift(texture, by); });
}

void shift_references(Texture& texture, std::span<const ImageId> images, size_t textures) {
    if (auto* image = std::get_if<ImageTexture>(&texture); image != nullptr && image->image != none) {
        image->image = images[image->image];
    }
    shift_textures(texture, textures);
}

template <class Item>
void move_to_end(std::vector<Item>& from, std::vector<Item>& to) {
    std::ranges::move(from, std::back_inserter(to));
    from.clear();
}

bool has_bumps(const Material& material) {
    bool found = false;
    for_each_relief(material, [&](const Relief& relief) { found = found || !relief.height.is_zero(); });
    return found;
}

std::string join_names(const std::string& outer, const std::string& inner) {
    if (outer.empty()) return inner;
    return inner.empty() || inner == outer ? outer : outer + "/" + inner;
}

template <class Item>
uint64_t bytes_of(const std::vector<Item>& items) {
    return items.size() * sizeof(Item);
}

}  // namespace

uint64_t stored_bytes(const Scene& scene) {
    uint64_t bytes = 0;
    for (const Image& image : scene.images) bytes += pixel_bytes(image);
    for (const Mesh& mesh : scene.meshes) {
        bytes += bytes_of(mesh.positions) + bytes_of(mesh.triangles) + bytes_of(mesh.normals) +
                 bytes_of(mesh.tangents) + bytes_of(mesh.colors) + bytes_of(mesh.radii);
        for (const auto& uvs : mesh.uvs) bytes += bytes_of(uvs);
    }
    return bytes;
}

Model::Model(Scene source, std::span<const ImageId> images, Scene& scene)
    : scene_(scene),
      source_(std::move(source)),
      depends_on_scale_(!source_.media.empty() || std::ranges::any_of(source_.materials, has_bumps)) {
    for (Texture& texture : source_.textures) shift_references(texture, images, scene.textures.size());
    for (Material& material : source_.materials) shift_textures(material, scene.textures.size());
    for (Object& object : source_.objects) {
        if (object.mesh != unit_sphere) shift(object.mesh, scene.meshes.size());
    }
    move_to_end(source_.textures, scene.textures);
    move_to_end(source_.meshes, scene.meshes);
    move_to_end(source_.sources, scene.sources);

    const auto count = [&](const auto& parts) {
        items_ += parts.size();
        for (const auto& part : parts) name_bytes_ += part.name.size();
    };
    count(source_.objects);
    count(source_.point_lights);
    count(source_.suns);
    if (!depends_on_scale_) return;
    count(source_.materials);
    count(source_.media);
}

size_t Model::items_in(const Placement& placement) const {
    constexpr size_t bytes_per_item = 256;  // about what an object takes
    return std::max(items_, (name_bytes_ + items_ * placement.name.size()) / bytes_per_item);
}

void Model::place(const Placement& placement) {
    const double scale = std::cbrt(std::abs(glm::determinant(glm::dmat3(placement.to_world))));
    const Surfaces surfaces = surfaces_at(depends_on_scale_ ? static_cast<float>(scale) : 1);
    for (Object object : source_.objects) {
        object.name = join_names(placement.name, object.name);
        object.to_world = placement.to_world * object.to_world;
        check_transform(object.to_world, placement.where);
        shift(object.material, surfaces.first_material);
        if (placement.material) {
            object.material = fit_to_mesh(*placement.material, object.mesh);
            object.media.reset();
        }
        if (placement.medium) {
            object.media = MediumBoundary{.inside = *placement.medium};
        } else if (object.media) {
            shift(object.media->inside, surfaces.first_medium);
            if (object.media->outside) shift(*object.media->outside, surfaces.first_medium);
        }
        scene_.objects.push_back(std::move(object));
    }
    place_lights(placement, scale);
}

Model::Surfaces Model::surfaces_at(double scale) {
    const Surfaces next{static_cast<MaterialId>(scene_.materials.size()), static_cast<MediumId>(scene_.media.size())};
    const auto [entry, is_new] = surfaces_.try_emplace(scale, next);
    if (!is_new) return entry->second;
    for (Material material : source_.materials) {
        if (material.choice) {
            shift(material.choice->first, next.first_material);
            shift(material.choice->second, next.first_material);
        }
        for_each_relief(material, [&](Relief& relief) { relief.height.factor *= scale; });
        scene_.materials.push_back(std::move(material));
    }
    for (Medium medium : source_.media) {
        medium.absorption /= scale;
        medium.scattering /= scale;
        scene_.media.push_back(std::move(medium));
    }
    return next;
}

/// Our materials expect the bitangent to run down the image, with v. One that a mesh brings runs up it.
MaterialId Model::fit_to_mesh(MaterialId material, MeshId mesh) {
    if (mesh == unit_sphere || scene_.meshes[mesh].tangents.empty()) return material;
    const auto [entry, is_new] = for_tangents_.try_emplace(material, material);
    if (is_new) {
        Material flipped = scene_.materials[material];
        bool mapped = false;
        for_each_relief(flipped, [&](Relief& relief) {
            relief.normal_scale.y *= -1;
            mapped = mapped || relief.normal_map != none;
        });
        if (mapped) entry->second = add(scene_.materials, std::move(flipped));
    }
    return entry->second;
}

/// A scaled model keeps its look, so its lamps grow with the square of its size.
void Model::place_lights(const Placement& placement, double scale) {
    const auto turn = [&](glm::dvec3 direction) { return glm::normalize(glm::dmat3(placement.to_world) * direction); };
    for (PointLight light : source_.point_lights) {
        light.name = join_names(placement.name, light.name);
        light.position = placement.to_world * glm::dvec4(light.position, 1);
        if (!glm::all(glm::lessThanEqual(glm::abs(light.position), glm::dvec3(max_coordinate)))) {
            throw Error({placement.where, "a light of the model is placed beyond 1e18", "use a smaller scale"});
        }
        light.intensity = glm::min(glm::dvec3(light.intensity) * scale * scale, max_coordinate * max_coordinate);
        if (light.range) *light.range *= scale;
        if (light.cone) light.cone->turn(placement.to_world);
        scene_.point_lights.push_back(std::move(light));
    }
    for (SunLight sun : source_.suns) {
        sun.name = join_names(placement.name, sun.name);
        sun.to_sun = turn(sun.to_sun);
        scene_.suns.push_back(std::move(sun));
    }
}

}  // namespace tintype::native
