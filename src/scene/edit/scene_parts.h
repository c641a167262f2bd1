#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "scene/edit/edits.h"
#include "scene/geometry/measure.h"

namespace tintype {

/// Gives each of a list of things a PartName, and finds it again.
class PartNames {
public:
    PartNames() = default;
    explicit PartNames(const std::vector<std::string_view>& names);

    uint32_t size() const { return static_cast<uint32_t>(parts_.size()); }
    const PartName& operator[](uint32_t index) const { return parts_[index]; }
    std::optional<uint32_t> find(const PartName& part) const;

    /// For people: "Chair", "Chair (2)", or for one with no name "Object 7" if `kind` is "Object".
    std::string label(uint32_t index, std::string_view kind) const;

private:
    std::vector<PartName> parts_;
    std::vector<uint32_t> sorted_;
};

/// All that can be edited in a scene, as it was before any edit. It is small beside the meshes and images, and never
/// changes, so any thread may read it.
struct SceneParts {
    std::vector<Object> objects;
    std::vector<Material> materials;
    std::vector<PointLight> point_lights;
    std::vector<SunLight> suns;  // the sky's belongs to the environment
    std::vector<Camera> cameras;
    PartNames object_names, material_names;
    PartNames light_names;  // the point lights, then the suns

    std::vector<uint32_t> subject;  // the objects that spin, in order
    Bounds subject_bounds;

    std::vector<Bounds> mesh_bounds;
    std::vector<size_t> mesh_triangles;
    size_t images = 0, textures = 0, media = 0;  // how many there are

    /// Additions come after these many of their kind.
    size_t base_objects = objects.size(), base_point_lights = point_lights.size(), base_suns = suns.size();

    bool is_added_object(uint32_t object) const { return object >= base_objects; }
    bool is_added_light(uint32_t light) const {
        return light < point_lights.size() ? light >= base_point_lights : light - point_lights.size() >= base_suns;
    }

    /// In the object's own space.
    Bounds local_bounds(const Object& object) const;
};

SceneParts parts_of(const Scene& scene);

}  // namespace tintype
