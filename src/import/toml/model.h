#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>

#include "scene/scene.h"

namespace tintype::native {

/// One use of a Model.
struct Placement {
    std::string name;  // goes before the name of each of its objects and lights
    std::string where;
    glm::dmat4 to_world{1};
    std::optional<MaterialId> material;  // replaces every one of the model's
    std::optional<MediumId> medium;      // fills every one of its objects
};

/// The memory that its meshes and images take.
uint64_t stored_bytes(const Scene& scene);

/// The objects and lights of another scene, which can be placed many times over one copy of its meshes and images.
class Model {
public:
    /// Moves the meshes and textures of `source` into `scene`, which has its images already, in the places `images`.
    Model(Scene source, std::span<const ImageId> images, Scene& scene);

    /// The most objects, lights, materials and media that a placement adds. Long names count as further items.
    size_t items_in(const Placement& placement) const;

    std::optional<double> animation_seconds() const { return source_.animation_seconds; }

    /// Throws Error if an object or a light leaves the range that can be rendered.
    void place(const Placement& placement);

private:
    struct Surfaces {
        MaterialId first_material;
        MediumId first_medium;
    };

    Surfaces surfaces_at(double scale);
    MaterialId fit_to_mesh(MaterialId material, MeshId mesh);
    void place_lights(const Placement& placement, double scale);

    Scene& scene_;
    Scene source_;                         // its mesh and texture indices are the scene's
    bool depends_on_scale_;                // bump heights and media are in world units
    size_t items_ = 0, name_bytes_ = 0;    // that a placement copies
    std::map<double, Surfaces> surfaces_;  // the copies of its materials and media, by scale
    std::map<MaterialId, MaterialId> for_tangents_;
};

}  // namespace tintype::native
