#pragma once

#include <limits>
#include <span>

#include "scene/scene.h"

namespace tintype {

struct Bounds {
    glm::dvec3 lower{std::numeric_limits<double>::infinity()};
    glm::dvec3 upper{-std::numeric_limits<double>::infinity()};

    void include(glm::dvec3 point);
    bool empty() const { return lower.x > upper.x; }
    bool holds(glm::dvec3 point) const;
    glm::dvec3 center() const { return empty() ? glm::dvec3(0) : (lower + upper) / 2.0; }
    glm::dvec3 corner(int index) const;  // bit k of 0 to 7 chooses the upper end of axis k
    double radius() const;               // of the sphere through the corners
};

Bounds bounds_of(std::span<const glm::vec3> points);
Bounds bounds_of(const Mesh& mesh);

/// Each in its own space.
std::vector<Bounds> bounds_of_meshes(const Scene& scene);

/// Grows `bounds` around an object, in world space.
void include_object(Bounds& bounds, const Object& object, const std::vector<Bounds>& mesh_bounds);

/// In world space, hidden ones included.
std::vector<Bounds> bounds_of_objects(const Scene& scene);

/// Encloses every visible object, in world space.
Bounds bounds_of(const Scene& scene);

/// The same without the bare lamps of a model, unless it has nothing else.
Bounds overview_bounds(const Scene& scene);

/// What is worth framing: the visible objects, less flat lamps, a model's bare ones and any ground or backdrop that
/// dwarfs the rest.
std::vector<uint32_t> subject_objects(const Scene& scene, const std::vector<Bounds>& mesh_bounds);
Bounds subject_bounds(const Scene& scene);

/// As drawn: each instance counts. Exact spheres do not.
uint64_t count_triangles(const Scene& scene);
uint64_t count_points(const Scene& scene);

/// Whether it lights its surroundings.
bool emits(const Material& material);

/// Whether that is all that it does.
inline bool is_bare_lamp(const Material& material) { return emits(material) && material.lobes.empty(); }

/// Whether some rays miss it, by its opacity.
bool is_cut_out(const Material& material);

/// Whether there is an environment, a light or an emissive object.
bool has_light(const Scene& scene);

/// Moves `camera` along its view direction, and sideways, until `bounds` fill an image of the given shape.
Camera frame(Camera camera, const Bounds& bounds, double aspect);

/// A three-quarter view of everything, for a scene that brings no camera.
Camera default_camera(const Scene& scene, double aspect);

}  // namespace tintype
