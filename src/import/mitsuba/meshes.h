#pragma once

#include <map>
#include <string>
#include <vector>

#include "import/mitsuba/plugin.h"
#include "import/obj/obj.h"
#include "scene/scene.h"

namespace tintype::mitsuba {

/// Everything that decides the content of a mesh. Shapes with equal recipes share one.
struct MeshRecipe {
    std::string type;  // "obj", "obj part", "ply", "serialized", "rectangle", "cube", "disk" or "cylinder"
    fs::path file;
    uint32_t index = 0;  // among those in a serialized file, or the parts of an OBJ
    bool face_normals = false;
    bool flip_v = false;
    bool tangents = false;

    /// The part of the shape's transform that stretches or mirrors. It is applied to the vertices, because Mitsuba
    /// derives and interpolates normals after it has placed them.
    glm::dmat3 distortion{1};

    bool operator<(const MeshRecipe& other) const;
};

/// By file, and by whether its libraries have been read.
using ObjParts = std::map<std::pair<fs::path, bool>, std::vector<ObjPart>>;

/// Collects the meshes that a scene needs and makes them all in parallel.
class MeshLoader {
public:
    MeshLoader(Scene& scene, Warnings& warnings) : scene_(scene), warnings_(warnings) {}

    /// Reserves a place in the scene's meshes for the shape at `where`.
    MeshId request(const MeshRecipe& recipe, const std::string& where);

    /// An OBJ's faces by material, which a recipe can then name as an "obj part". Throws Error.
    const std::vector<ObjPart>& parts_of(const fs::path& file, bool with_materials);

    /// Fills the places, reading each mesh once however many recipes start from it. Throws the Error of the first that
    /// cannot be made.
    void finish();

private:
    struct Place {
        MeshId mesh = none;
        std::string where;
    };

    Scene& scene_;
    Warnings& warnings_;
    std::map<MeshRecipe, Place> requests_;
    ObjParts parts_;
};

}  // namespace tintype::mitsuba
