#pragma once

#include <memory>

#include "render/compile/scene_data.h"

struct RTCSceneTy;

namespace tintype {

/// A tracer, as kernel::WideTracer is. It is a handle: its EmbreeScene must outlive it.
struct EmbreeTracer {
    RTCSceneTy* top_level;

    kernel::Hit closest_hit(const kernel::SceneView& scene, const kernel::Ray& ray) const;
    kernel::Visibility visibility(const kernel::SceneView& scene, const kernel::Ray& ray) const;
};

/// Embree's own structure over the primitives as first compiled: the CPU's fast path, and the tests' oracle.
class EmbreeScene {
public:
    /// `view` is of the same geometry, and its arrays must outlive this.
    EmbreeScene(const PrimitiveSet& set, const kernel::SceneView& view);
    ~EmbreeScene();

    EmbreeTracer tracer() const;

private:
    struct Handles;
    std::unique_ptr<Handles> handles_;
};

}  // namespace tintype
