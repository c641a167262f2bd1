#pragma once

#include <optional>

#include "kernel/geometry/traversal.h"
#include "render/cpu/embree_scene.h"

namespace tintype {

/// Embree if there is a scene for it, else the wide BVH.
struct CpuTracer {
    std::optional<EmbreeTracer> embree;

    kernel::Hit closest_hit(const kernel::SceneView& scene, const kernel::Ray& ray) const {
        return embree ? embree->closest_hit(scene, ray) : kernel::WideTracer{}.closest_hit(scene, ray);
    }
    kernel::Visibility visibility(const kernel::SceneView& scene, const kernel::Ray& ray) const {
        return embree ? embree->visibility(scene, ray) : kernel::WideTracer{}.visibility(scene, ray);
    }
};

}  // namespace tintype
