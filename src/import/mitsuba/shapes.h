#pragma once

#include <map>
#include <vector>

#include "import/mitsuba/materials.h"
#include "import/mitsuba/media.h"
#include "import/mitsuba/meshes.h"

namespace tintype::mitsuba {

class ShapeReader {
public:
    ShapeReader(Scene& scene, MeshLoader& meshes, MaterialReader& materials, MediumReader& media, Warnings& warnings)
        : scene_(scene), meshes_(meshes), materials_(materials), media_(media), warnings_(warnings) {}

    /// Adds the objects of the shapes in `root` to the scene.
    void read(const Plugin& root);

private:
    /// A shape, before an instance places it.
    struct Part {
        Object object;
        Appearance appearance;
    };

    uint64_t count_objects(const Plugin& shape);
    void add_shape(const Plugin& shape, const glm::dmat4& placement, const std::string& prefix);
    const std::optional<Part>& part_of(const Plugin& shape);
    std::optional<Part> convert(const Plugin& shape);
    MeshRecipe recipe_for_file(const Plugin& shape, const glm::dmat4& to_world);

    Scene& scene_;
    MeshLoader& meshes_;
    MaterialReader& materials_;
    MediumReader& media_;
    Warnings& warnings_;
    std::map<const Plugin*, uint64_t> counts_;
    std::map<const Plugin*, std::optional<Part>> parts_;
};

}  // namespace tintype::mitsuba
