#pragma once

#include <functional>

#include "import/pbrt/context.h"

namespace tintype::pbrt {

/// A shape whose parameters have been checked, with the slow work left for any thread to do.
struct ShapePlan {
    std::function<Mesh(Warnings&)> make_mesh;  // empty for the unit sphere; called once
    std::string key;                           // if not empty, shapes with the same key have the same mesh
    glm::dmat4 to_object{1};                   // comes before the shape's own transform
    std::string name;
    double generated_triangles = 0;  // about; 0 if their number follows from the size of the file

    // pbrt gives an area light's power to each primitive, and measures a quadric before its transform.
    std::optional<size_t> primitives;  // if not the mesh's triangles
    std::optional<double> area;
};

/// Nothing for a shape that has no surface, which gets a warning. Throws Error.
std::optional<ShapePlan> plan_shape(const Entity& shape, const Context& context);

}  // namespace tintype::pbrt
