#pragma once

#include <memory>
#include <span>
#include <variant>

#include "device/device.h"
#include "kernel/geometry/beads.h"
#include "kernel/stages/trace.h"
#include "trace/box.h"
#include "trace/tracer_kind.h"

namespace tintype {

/// The spans are on the host, and last only for the call that they are given to.
struct TriangleMesh {
    std::span<const kernel::Aligned4> positions;
    std::span<const glm::uvec3> triangles;
    uint32_t first_position = 0, first_triangle = 0;  // of the same in the SceneView
    bool is_cloud = false;  // it has beads in place of triangles, which only a mesh that instances share may

    size_t primitive_count() const { return is_cloud ? positions.size() / kernel::beads_per_bunch : triangles.size(); }

    Box box_of_bunch(size_t bunch) const {
        Box box;
        for (const kernel::Aligned4& bead : positions.subspan(bunch * kernel::beads_per_bunch, kernel::beads_per_bunch))
            box = box.merged(box_of(kernel::Sphere{bead.value, bead.value.w}));
        return box;
    }
};

struct MeshInstance {
    uint32_t mesh;  // among those that the tracer was built with
    Box box;        // in world space
};

/// An object as a tracer needs it. Triangles are in world space; the monostate is for an object that is hidden.
struct Shape {
    uint32_t object, flags;
    std::variant<std::monostate, TriangleMesh, kernel::Sphere, MeshInstance> form;
};

/// Finds what rays hit, with an acceleration structure that is its own business. A Hit names an object and a triangle
/// of its mesh, so it means the same for every tracer and after every edit. Failures throw Error.
class Tracer {
public:
    virtual ~Tracer() = default;

    /// `shapes` has every object in order, and `meshes` are what instances share. The geometry of `scene` stays where
    /// it is for the tracer's life.
    virtual void build(const kernel::SceneView& scene, std::span<const TriangleMesh> meshes,
                       std::span<const Shape> shapes) = 0;

    /// Follows an edit that the scene's arrays show already. `moved` are the objects that are placed elsewhere, shown
    /// or hidden, and `flags` those of every object. Returns false if it has to be built again instead.
    virtual bool move(std::span<const Shape> moved, std::span<const uint32_t> flags) = 0;

    // As Device::enqueue.
    virtual void drain(const kernel::ClosestHitQueue& queue, const kernel::Work& work) const = 0;
    virtual void drain(const kernel::ShadowQueue& queue, const kernel::Work& work) const = 0;
};

/// Any but OptiX, which the CUDA backend makes.
std::unique_ptr<Tracer> make_tracer(Device& device, TracerKind kind = TracerKind::fastest);

}  // namespace tintype
