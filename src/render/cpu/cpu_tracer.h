#pragma once

#include <optional>

#include "kernel/geometry/traversal.h"
#include "render/cpu/embree_tracer.h"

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

    void closest_hits(const kernel::SceneView& scene, std::span<const kernel::Ray> rays, kernel::Hit* hits) const {
        if (embree) return embree->closest_hits(scene, rays, hits);
        for (const kernel::Ray& ray : rays) *hits++ = closest_hit(scene, ray);
    }
    void visibilities(const kernel::SceneView& scene, std::span<const kernel::Ray> rays,
                      kernel::Visibility* found) const {
        if (embree) return embree->visibilities(scene, rays, found);
        for (const kernel::Ray& ray : rays) *found++ = visibility(scene, ray);
    }
};

}  // namespace tintype
