#pragma once

#include "film/motion.h"
#include "live/live_scene.h"

namespace tintype {

/// Where a LiveScene's objects were at some time.
struct LivePose : Pose {
    uint64_t time;
    std::map<uint32_t, ObjectAge> ages;
};

LivePose pose_of(const LiveScene& scene, bool with_meshes);

/// An OtherView's `place`. `now` has its meshes. An object that was not there `before` stays where it is, and one whose
/// triangles have changed moves as a whole. Throws Error if `before` lacks a mesh that is needed.
std::function<glm::dvec3(const SeenPoint&)> follow_points(const LivePose& now, std::shared_ptr<const LivePose> before);

}  // namespace tintype
