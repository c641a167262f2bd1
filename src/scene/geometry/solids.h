#pragma once

#include <map>
#include <optional>

#include "scene/scene.h"

namespace tintype {

/// A closed object that refracts. Light inside it is in its substance, whatever surrounds it.
struct Solid {
    float ior;
    MediumId medium;

    /// Its volume, times the share of its bounding box that it fills. Where solids overlap, the one with less of this
    /// fills the space: ice displaces the drink that it floats in, and a hollow glass the drink that it holds.
    double bulk;
};

bool refracts(const Material& material);

/// Answers questions about the shapes of a scene's objects, and remembers what it has measured of each mesh. Edits may
/// change anything in the scene but its meshes.
class ShapeSurvey {
public:
    /// Unset for an object that is open or inside out, that rays may miss, or whose file gives a relative index.
    std::optional<Solid> solid_of(const Scene& scene, const Object& object);

    /// Whether most of its surface is shaded flat.
    bool is_flat(const Scene& scene, const Object& object);

private:
    struct Shape {
        double bulk;  // negative if it faces inwards, and zero if it is open
        bool is_flat;
    };

    static Shape measure(const Mesh& mesh);
    Shape shape_of(const Scene& scene, MeshId mesh);

    std::map<MeshId, Shape> shapes_;
};

/// Whether, by their bounding boxes, a solid overlaps another or a medium, or stands flush against any object.
bool may_have_touching_solids(const Scene& scene);

}  // namespace tintype
