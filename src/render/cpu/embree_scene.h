#pragma once

#include <memory>

#include "render/compile/scene_data.h"
#include "render/cpu/embree_tracer.h"

namespace tintype {

/// Embree's own structure over the primitives as first compiled: the CPU's fast path, and the tests' oracle.
class EmbreeScene {
public:
    /// `view` is of the same geometry, and its arrays must outlive this.
    EmbreeScene(const PrimitiveSet& set, const kernel::SceneView& view);
    ~EmbreeScene();

    EmbreeTracer tracer() const;

    /// Has the first tree pass over `object`, and a second, small one hold its `primitives`, which the caller has
    /// rewritten in the view along with its record. With none it is hidden.
    void move(uint32_t object, Range primitives);

    /// Makes the moves visible to the tracers that are asked for from now on.
    void commit();

private:
    struct Handles;
    std::unique_ptr<Handles> handles_;
};

}  // namespace tintype
