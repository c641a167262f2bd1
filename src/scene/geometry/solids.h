#pragma once

#include <map>
#include <optional>

#include "scene/scene.h"

namespace tintype {

/// A closed object that refracts. Light inside it is in its substance, whatever surrounds it.
struct Solid {
    float ior;
    MediumId medium;

    /// A volume, which docs/light.md defines. Where solids overlap, the one with less of it fills the space: ice
    /// displaces the drink that it floats in, and a hollow glass the drink that it holds.
    double bulk;

    bool may_touch_itself;  // by the bounding boxes of its pieces
};

bool refracts(const Material& material);

/// Whether it is a solid if its shape allows: it refracts, rays cannot miss it, and its index is not a relative one.
bool may_be_solid(const Scene& scene, const Object& object);

/// Answers questions about the shapes of a scene's objects, and remembers what it has measured of each mesh. Edits may
/// change anything in the scene but its meshes.
class ShapeSurvey {
public:
    /// Unset for an object that is open or faces inwards, and unless it `may_be_solid`.
    std::optional<Solid> solid_of(const Scene& scene, const Object& object);

    /// Whether most of its surface is shaded flat.
    bool is_flat(const Scene& scene, const Object& object);

private:
    struct Shape {
        double fill = 0;     // the share of its pieces' boxes; negative if it faces inwards, and zero if it is open
        glm::dvec3 size{0};  // of the largest of those
        bool may_touch_itself = false;
    };

    static Shape measure(const Mesh& mesh);
    Shape shape_of(const Scene& scene, MeshId mesh);

    std::map<MeshId, Shape> shapes_;
    std::map<MeshId, bool> flatness_;
};

/// Whether, by their bounding boxes, a solid overlaps itself, another or a medium, or stands flush against any object.
bool may_have_touching_solids(const Scene& scene);

}  // namespace tintype
