#pragma once

#include <map>
#include <vector>

#include "import/expansion.h"
#include "import/mitsuba/materials.h"
#include "import/mitsuba/media.h"
#include "import/mitsuba/meshes.h"
#include "import/mitsuba/mtl_bsdfs.h"

namespace tintype::mitsuba {

class ShapeReader {
public:
    ShapeReader(Scene& scene, MeshLoader& meshes, MaterialReader& materials, MediumReader& media, Warnings& warnings)
        : scene_(scene), meshes_(meshes), materials_(materials), media_(media), warnings_(warnings) {}

    /// Adds the objects of the shapes in `root` to the scene.
    void read(const Plugin& root);

private:
    /// A shape, or the faces of one of its materials, before an instance places it.
    struct Part {
        Object object;
        Appearance appearance;
    };

    /// Faces that share a BSDF.
    struct Piece {
        MeshRecipe recipe;
        const Plugin* bsdf = nullptr;
        std::string name;  // after the shape's
    };

    uint64_t count_objects(const Plugin& shape);
    void add_shape(const Plugin& shape, const glm::dmat4& placement, const std::string& prefix);
    const std::vector<Part>& parts_of(const Plugin& shape);
    std::vector<Part> convert(const Plugin& shape);
    std::vector<Piece> pieces_by_material(const Plugin& shape, const MeshRecipe& whole);
    fs::path locate(const Plugin& shape);
    MeshRecipe recipe_for_file(const Plugin& shape, const glm::dmat4& to_world);

    Scene& scene_;
    MeshLoader& meshes_;
    MaterialReader& materials_;
    MediumReader& media_;
    Warnings& warnings_;
    std::map<const Plugin*, uint64_t> counts_;
    std::map<const Plugin*, std::vector<Part>> parts_;
    MtlBsdfs mtl_bsdfs_;
    TriangleBudget budget_;  // for curves
};

}  // namespace tintype::mitsuba
