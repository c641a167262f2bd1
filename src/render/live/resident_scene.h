#pragma once

#include <memory>
#include <vector>

#include "render/compile/scene_data.h"
#include "render/live/scene_memory.h"
#include "scene/edits.h"

namespace tintype {

class EmbreeScene;

/// A compiled scene in a device's memory, which can follow edits without being compiled again. To do so it keeps a few
/// numbers for each object and mesh on the host, and nothing for each triangle.
class ResidentScene {
public:
    /// If `data` has no wide BVH, `memory` must be the host's, and Embree builds its own.
    ResidentScene(const SceneData& data, std::unique_ptr<SceneMemory> memory);
    ~ResidentScene();

    /// Throws Error while the last update has failed.
    const kernel::SceneView& view() const;

    /// Null if there is a wide BVH.
    const EmbreeScene* embree() const;

    /// The point of the Scene that kernels call (0, 0, 0).
    glm::dvec3 origin() const;

    /// `scene` is the one that was compiled, and `changes` lists what has been edited in it since that or the last
    /// update. Returns the records of its objects. Throws Error.
    std::vector<kernel::ObjectRecord> update(const Scene& scene, const SceneChanges& changes);

private:
    class Content;

    std::unique_ptr<SceneMemory> memory_;
    bool wide_;
    std::unique_ptr<Content> content_;  // null after a failure
};

}  // namespace tintype
