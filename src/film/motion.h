#pragma once

#include <functional>

#include "scene/scene.h"

namespace tintype {

/// A point of a scene that a camera sees.
struct SeenPoint {
    uint32_t object, triangle;
    glm::vec2 weights;  // of the triangle's second and third corners
    glm::dvec3 position;
};

/// The view that the motion layer leads to.
struct OtherView {
    Camera camera;
    std::function<glm::dvec3(const SeenPoint&)> place;  // of a point there; empty if nothing moves. Threads share it
};

/// What is needed to follow points from one state of a scene to another.
struct Pose {
    std::vector<Object> objects;
    std::vector<Mesh> meshes;  // their positions and triangles; or none, where meshes keep their shapes
};

Pose pose_of(const Scene& scene, bool with_meshes);

/// Makes each object of `pose` move as a whole if its mesh has another number of triangles in `scene`.
void forget_other_meshes(Pose& pose, const Scene& scene);

/// An OtherView's `place`. `objects` are those that are seen. One that `other` lacks stays where it is.
std::function<glm::dvec3(const SeenPoint&)> follow_points(const std::vector<Object>& objects,
                                                          const std::shared_ptr<const Pose>& other);

/// In pixels, to the right and down, from where `camera` sees the point or direction `here` to where `other` sees
/// `there`. It is zero if that is behind the camera.
glm::vec2 motion_between(const Camera& camera, glm::dvec4 here, const Camera& other, glm::dvec4 there, glm::ivec2 size);

}  // namespace tintype
