#pragma once

#include <span>

#include "kernel/records.h"

struct RTCSceneTy;

namespace tintype {

struct MovedObjects;

/// A tracer, as kernel::WideTracer is. It is a handle: its EmbreeScene must outlive it.
struct EmbreeTracer {
    RTCSceneTy* top_level;
    const MovedObjects* moved = nullptr;  // null until an object is moved or hidden

    kernel::Hit closest_hit(const kernel::SceneView& scene, const kernel::Ray& ray) const;
    kernel::Visibility visibility(const kernel::SceneView& scene, const kernel::Ray& ray) const;

    // The same answers for many rays, found eight at a time.
    void closest_hits(const kernel::SceneView& scene, std::span<const kernel::Ray> rays, kernel::Hit* hits) const;
    void visibilities(const kernel::SceneView& scene, std::span<const kernel::Ray> rays,
                      kernel::Visibility* found) const;
};

}  // namespace tintype
