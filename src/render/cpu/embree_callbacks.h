#pragma once

#include <vector>

#include "kernel/geometry/primitive.h"
#include "render/embree_api.h"

// What EmbreeScene hands to Embree, and EmbreeTracer gets back.

namespace tintype {

/// A second scene, traced after the first, with a geometry for each object that has been moved.
struct MovedObjects {
    embree::Owned<RTCScene> scene;
    std::vector<bool> detached;             // by object: whether its hits in the first scene are void
    std::vector<uint32_t> first_primitive;  // by geometry
};

/// The primitives behind one of Embree's geometries, and that geometry's user data.
struct Section {
    static constexpr unsigned triangles_id = 0, spheres_id = 1, first_instance_id = 2;

    const kernel::Primitive* all;
    uint32_t first, first_instance;
};

void filter_triangle(const RTCFilterFunctionNArguments* arguments);
void hit_sphere(const RTCIntersectFunctionNArguments* arguments);
void block_by_sphere(const RTCOccludedFunctionNArguments* arguments);

}  // namespace tintype
