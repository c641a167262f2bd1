#include "live/live_pose.h"

namespace tintype {

LivePose pose_of(const LiveScene& scene, bool with_meshes) {
    return {pose_of(scene.scene(), with_meshes), scene.time(), scene.ages()};
}

std::function<glm::dvec3(const SeenPoint&)> follow_points(const LivePose& now, std::shared_ptr<const LivePose> before) {
    std::shared_ptr<LivePose> amended;
    for (const auto& [index, age] : now.ages) {
        if (age.shaped <= before->time || index >= before->objects.size()) continue;
        const bool is_new = age.added > before->time;
        const MeshId mesh = now.objects[index].mesh, old_mesh = before->objects[index].mesh;
        if (!is_new && mesh != unit_sphere && old_mesh != unit_sphere) {
            if (old_mesh >= before->meshes.size()) {
                throw Error({now.objects[index].name, "its mesh has changed since a render that kept no meshes",
                             "give that render the layer motion too"});
            }
            if (now.meshes[mesh].triangles == before->meshes[old_mesh].triangles) continue;
        }
        if (!amended) amended = std::make_shared<LivePose>(*before);
        if (is_new) amended->objects[index] = now.objects[index];
        amended->objects[index].mesh = none;
    }
    return follow_points(now.objects, amended ? std::move(amended) : std::move(before));
}

}  // namespace tintype
