#pragma once

#include "kernel/lights/triangle.h"

namespace tintype::kernel {

/// A triangle of an emissive mesh, in the mesh's own space.
struct SharedTriangle {
    TriangleLight light;
    uint32_t bit_trail;  // in its mesh's tree
};

/// An instance of an emissive mesh is one light. Its triangles are chosen in the mesh's own space, by a tree that all
/// its instances share, so memory does not grow with their number.
struct InstanceLight {
    LightBounds extent;
    uint32_t object;
    uint32_t first_triangle;  // among the shared ones
    uint32_t root;            // of its mesh's tree, among the shared nodes
    uint32_t triangle_count;

    TT_INLINE LightBounds bounds() const { return extent; }

    TT_INLINE LightSample sample(const SceneView& scene, const Receiver& receiver, vec3 u) const {
        return sample_outlined(scene, {object, first_triangle, root}, receiver, u);
    }

    TT_INLINE float pdf(const SceneView& scene, const Receiver& receiver, const Surface& hit) const {
        return pdf_outlined(scene, {object, first_triangle, root}, receiver, hit.triangle, hit.position);
    }

    TT_INLINE EmittedRay emit(const SceneView& scene, Sphere target, const EmissionNumbers& u) const {
        const auto count = static_cast<float>(triangle_count);
        const uint32_t triangle = glm::min(static_cast<uint32_t>(u.part * count), triangle_count - 1);
        EmittedRay ray = Mesh{object, first_triangle, root}.in_world(scene, triangle).emit(scene, target, u);
        ray.power *= count;
        return ray;
    }

private:
    struct Mesh {
        uint32_t object, first_triangle, root;

        TT_INLINE Receiver in_own_space(const SceneView& scene, const Receiver& receiver) const {
            const ObjectRecord& record = scene.objects[object];
            return {record.to_local * (receiver.position - record.translation),
                    normalize_or(record.to_local * receiver.axis, vec3(0)), receiver.focus};
        }

        TT_INLINE TriangleLight in_world(const SceneView& scene, uint32_t triangle) const {
            TriangleLight light =
                scene.shared_triangles[first_triangle + triangle].light.placed_by(scene.objects[object]);
            light.surface.object = object;
            light.surface.varies = true;  // each instance has a material of its own
            return light;
        }
    };

    /// `u.z` chooses the triangle. Two choices leave too few bits of it or of `u.x` for the point, so they are hashed.
    TT_OUTLINE static LightSample sample_outlined(const SceneView& scene, Mesh mesh, Receiver receiver, vec3 u) {
        const vec3 on_triangle(unit_float(hash(mesh.object, u)), u.y, 0);
        const LightChoice choice =
            sample_light_tree(scene.shared_trees + mesh.root, mesh.in_own_space(scene, receiver), u.z);
        if (!(choice.chance > 0)) return {};
        return mesh.in_world(scene, choice.light).sample(scene, receiver, on_triangle).given(choice.chance);
    }

    TT_OUTLINE static float pdf_outlined(const SceneView& scene, Mesh mesh, Receiver receiver, uint32_t triangle,
                                         vec3 position) {
        const uint32_t bit_trail = scene.shared_triangles[mesh.first_triangle + triangle].bit_trail;
        if (bit_trail == none) return 0;
        const float chance =
            chance_in_light_tree(scene.shared_trees + mesh.root, mesh.in_own_space(scene, receiver), bit_trail);
        return chance > 0 ? chance * mesh.in_world(scene, triangle).pdf_at(receiver.position, position) : 0;
    }
};

}  // namespace tintype::kernel
