#include "render/cpu/embree_scene.h"

#include <deque>
#include <glm/mat4x3.hpp>
#include <limits>
#include <map>
#include <numeric>

#include "kernel/geometry/hit_filter.h"
#include "render/bvh/box.h"
#include "render/embree_api.h"

namespace tintype {

/// A second scene, traced after the first, with a geometry for each object that has been moved.
struct MovedObjects {
    embree::Owned<RTCScene> scene;
    std::vector<bool> detached;             // by object: whether its hits in the first scene are void
    std::vector<uint32_t> first_primitive;  // by geometry
};

namespace {

using namespace kernel;
using embree::Owned;

/// The primitives behind one of Embree's geometries.
struct Section {
    const Primitive* all;
    uint32_t first, first_instance;
};

constexpr unsigned triangles_id = 0, spheres_id = 1, first_instance_id = 2;

/// Every intersection is offered here, so that opacity and ties are decided as in the wide BVH.
struct Trace : embree::Context {
    const SceneView& scene;
    const Ray& ray;
    bool wants_closest;
    Hit hit;
    float distance;
    Visibility visibility = Visibility::clear;
    const MovedObjects* moved;
    bool among_moved = false;

    Trace(const SceneView& view, const Ray& traced, bool closest, const MovedObjects* edits)
        : embree::Context{}, scene(view), ray(traced), wants_closest(closest), distance(traced.reach), moved(edits) {
        embree::initialize(*this);
    }

    /// Returns whether the ray stops there. `owner` is the primitive that has the object and flags.
    bool offer(const Primitive& owner, uint32_t primitive, Intersection found) {
        const Hit candidate{found.where, primitive, owner.object};
        if (!(found.distance > 0 && found.distance <= distance)) return false;
        if (moved != nullptr && !among_moved && is_detached(owner.object)) return false;
        if (found.distance == distance && !wins_tie(scene, candidate, hit)) return false;
        if (needs_filter(owner.flags, ray.from_camera) && !passes_filter(scene, ray, candidate, owner.flags))
            return false;
        if (!wants_closest && (owner.flags & Primitive::veil) != 0) {
            visibility = Visibility::veiled;
            return false;
        }
        hit = candidate;
        distance = found.distance;
        return true;
    }

    bool is_detached(uint32_t object) const { return object < moved->detached.size() && moved->detached[object]; }

    uint32_t primitive_of_instance(const Section& section, unsigned id) const {
        return among_moved ? moved->first_primitive[id] : section.first_instance + id - first_instance_id;
    }

    bool offer_sphere(const Section& section, unsigned index) {
        const Primitive& sphere = section.all[section.first + index];
        const vec2 distances = intersect_sphere(sphere.a, sphere.b.x, ray.origin, ray.direction);
        return offer(sphere, section.first + index, {distances.x, {distances.x, 0}}) ||
               offer(sphere, section.first + index, {distances.y, {distances.y, 0}});
    }
};

Trace& trace_of(const embree::Context* context) { return *static_cast<Trace*>(const_cast<embree::Context*>(context)); }

// Rays are traced one at a time, so Embree's packets have the layout of single rays.

void filter_triangle(const RTCFilterFunctionNArguments* arguments) {
    const Section& section = *static_cast<const Section*>(arguments->geometryUserPtr);
    const RTCHit& hit = *reinterpret_cast<const RTCHit*>(arguments->hit);
    const uint32_t primitive = section.first + hit.primID;
    const bool instanced = hit.instID[0] != RTC_INVALID_GEOMETRY_ID;
    Trace& trace = trace_of(arguments->context);
    const Primitive& owner = section.all[instanced ? trace.primitive_of_instance(section, hit.instID[0]) : primitive];
    const float distance = RTCRayN_tfar(arguments->ray, 1, 0);
    if (!trace.offer(owner, primitive, {distance, {hit.u, hit.v}})) arguments->valid[0] = 0;
}

void bound_sphere(const RTCBoundsFunctionArguments* arguments) {
    const Section& section = *static_cast<const Section*>(arguments->geometryUserPtr);
    const Box box = box_of(section.all[section.first + arguments->primID]);
    *arguments->bounds_o = {box.lower.x, box.lower.y, box.lower.z, 0, box.upper.x, box.upper.y, box.upper.z, 0};
}

void hit_sphere(const RTCIntersectFunctionNArguments* arguments) {
    Trace& trace = trace_of(arguments->context);
    if (trace.offer_sphere(*static_cast<const Section*>(arguments->geometryUserPtr), arguments->primID)) {
        RTCRayN_tfar(RTCRayHitN_RayN(arguments->rayhit, 1), 1, 0) = trace.distance;
    }
}

void block_by_sphere(const RTCOccludedFunctionNArguments* arguments) {
    if (trace_of(arguments->context)
            .offer_sphere(*static_cast<const Section*>(arguments->geometryUserPtr), arguments->primID)) {
        RTCRayN_tfar(arguments->ray, 1, 0) = -std::numeric_limits<float>::infinity();
    }
}

RTCRay to_embree(const Ray& ray) {
    return {.org_x = ray.origin.x,
            .org_y = ray.origin.y,
            .org_z = ray.origin.z,
            .tnear = std::numeric_limits<float>::min(),
            .dir_x = ray.direction.x,
            .dir_y = ray.direction.y,
            .dir_z = ray.direction.z,
            .tfar = ray.reach,
            .mask = ~0U};
}

}  // namespace

Hit EmbreeTracer::closest_hit(const SceneView& scene, const Ray& ray) const {
    Trace trace(scene, ray, true, moved);
    RTCRayHit query{.ray = to_embree(ray), .hit = {.geomID = RTC_INVALID_GEOMETRY_ID}};
    embree::intersect(top_level, trace, query);
    if (moved != nullptr) {
        trace.among_moved = true;
        embree::intersect(moved->scene.get(), trace, query);
    }
    return trace.hit;
}

Visibility EmbreeTracer::visibility(const SceneView& scene, const Ray& ray) const {
    const bool any_hit_blocks =
        moved == nullptr && (scene.primitive_flags & (Primitive::cut_out | Primitive::veil)) == 0;
    Trace trace(scene, ray, false, moved);
    RTCRay query = to_embree(ray);
    embree::occluded(top_level, trace, query, any_hit_blocks ? nullptr : filter_triangle);
    if (moved != nullptr && query.tfar >= 0) {
        trace.among_moved = true;
        embree::occluded(moved->scene.get(), trace, query, filter_triangle);
    }
    return query.tfar < 0 ? Visibility::blocked : trace.visibility;
}

struct EmbreeScene::Handles {
    const SceneView view;  // only its primitives and objects, which stay where they are, are read
    const uint32_t first_instance;
    Owned<RTCDevice> device = embree::new_device();
    std::deque<Section> sections;
    std::vector<Owned<RTCScene>> meshes;
    Owned<RTCScene> top_level;
    MovedObjects moved;
    std::map<uint32_t, unsigned> moved_geometries;  // by object

    Owned<RTCScene> new_scene(bool changing = false) const {
        Owned<RTCScene> scene(rtcNewScene(device.get()));
        const RTCSceneFlags flags = RTC_SCENE_FLAG_ROBUST | embree::filter_in_query;
        rtcSetSceneFlags(scene.get(), changing ? flags | RTC_SCENE_FLAG_DYNAMIC : flags);
        // At low quality each geometry has a tree of its own.
        rtcSetSceneBuildQuality(scene.get(), changing ? RTC_BUILD_QUALITY_LOW : RTC_BUILD_QUALITY_HIGH);
        return scene;
    }

    Owned<RTCGeometry> new_geometry(RTCGeometryType type, Range range) {
        Owned<RTCGeometry> geometry(rtcNewGeometry(device.get(), type));
        rtcSetGeometryUserData(geometry.get(),
                               &sections.emplace_back(Section{view.primitives, range.first, first_instance}));
        return geometry;
    }

    static void attach(RTCScene scene, const Owned<RTCGeometry>& geometry, unsigned id) {
        if (!geometry) return;
        rtcCommitGeometry(geometry.get());
        rtcAttachGeometryByID(scene, geometry.get(), id);
    }

    /// A Primitive is three corners 16 bytes apart, so the array serves as the vertex buffer.
    Owned<RTCGeometry> new_triangles(Range range) {
        if (range.count == 0) return {};
        Owned<RTCGeometry> mesh = new_geometry(RTC_GEOMETRY_TYPE_TRIANGLE, range);
        const size_t corners = size_t{3} * range.count;
        rtcSetSharedGeometryBuffer(mesh.get(), RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                                   view.primitives + range.first, 0, sizeof(Primitive) / 3, corners);
        auto* indices = static_cast<uint32_t*>(rtcSetNewGeometryBuffer(
            mesh.get(), RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, 3 * sizeof(uint32_t), range.count));
        embree::check(device.get(), "receiving the triangles");
        std::iota(indices, indices + corners, 0);
        rtcSetGeometryIntersectFilterFunction(mesh.get(), filter_triangle);
        return mesh;
    }

    Owned<RTCGeometry> new_spheres(Range range) {
        if (range.count == 0) return {};
        Owned<RTCGeometry> spheres = new_geometry(RTC_GEOMETRY_TYPE_USER, range);
        rtcSetGeometryUserPrimitiveCount(spheres.get(), range.count);
        rtcSetGeometryBoundsFunction(spheres.get(), bound_sphere, nullptr);
        rtcSetGeometryIntersectFunction(spheres.get(), hit_sphere);
        rtcSetGeometryOccludedFunction(spheres.get(), block_by_sphere);
        return spheres;
    }

    Owned<RTCGeometry> new_instance(const Primitive& primitive) const {
        const ObjectRecord& object = view.objects[primitive.object];
        const glm::mat4x3 to_world(object.to_world[0], object.to_world[1], object.to_world[2], object.translation);
        Owned<RTCGeometry> instance(rtcNewGeometry(device.get(), RTC_GEOMETRY_TYPE_INSTANCE));
        rtcSetGeometryInstancedScene(instance.get(), meshes[primitive.index].get());
        rtcSetGeometryTransform(instance.get(), 0, RTC_FORMAT_FLOAT3X4_COLUMN_MAJOR, &to_world);
        return instance;
    }

    unsigned add_moved(Range range) {
        const Primitive& first = view.primitives[range.first];
        const bool is_mesh = (first.flags & (Primitive::sphere | Primitive::instance)) == 0;
        const Owned<RTCGeometry> geometry = is_mesh                                  ? new_triangles(range)
                                            : (first.flags & Primitive::sphere) != 0 ? new_spheres(range)
                                                                                     : new_instance(first);
        if (is_mesh) rtcSetGeometryBuildQuality(geometry.get(), RTC_BUILD_QUALITY_REFIT);
        rtcCommitGeometry(geometry.get());
        const unsigned id = rtcAttachGeometry(moved.scene.get(), geometry.get());
        embree::check(device.get(), "moving an object");
        moved.first_primitive.resize(std::max<size_t>(moved.first_primitive.size(), id + 1));
        moved.first_primitive[id] = range.first;
        return id;
    }
};

EmbreeScene::EmbreeScene(const PrimitiveSet& set, const SceneView& view)
    : handles_(new Handles{.view = view, .first_instance = set.instances.first}) {
    Handles& handles = *handles_;
    for (const Range range : set.instanced_meshes) {
        RTCScene mesh = handles.meshes.emplace_back(handles.new_scene()).get();
        Handles::attach(mesh, handles.new_triangles(range), triangles_id);
        rtcCommitScene(mesh);
    }
    handles.top_level = handles.new_scene();
    RTCScene top_level = handles.top_level.get();
    Handles::attach(top_level, handles.new_triangles(set.triangles), triangles_id);
    Handles::attach(top_level, handles.new_spheres(set.spheres), spheres_id);
    for (uint32_t i = 0; i < set.instances.count; ++i) {
        Handles::attach(top_level, handles.new_instance(view.primitives[set.instances.first + i]),
                        first_instance_id + i);
    }
    rtcCommitScene(top_level);
    embree::check(handles.device.get(), "building the BVH");
}

EmbreeScene::~EmbreeScene() = default;

EmbreeTracer EmbreeScene::tracer() const {
    return {handles_->top_level.get(), handles_->moved.scene ? &handles_->moved : nullptr};
}

void EmbreeScene::move(uint32_t object, Range primitives) {
    Handles& handles = *handles_;
    MovedObjects& moved = handles.moved;
    if (!moved.scene) moved.scene = handles.new_scene(true);
    moved.detached.resize(std::max<size_t>(moved.detached.size(), object + 1));
    moved.detached[object] = true;

    if (const auto known = handles.moved_geometries.find(object); known != handles.moved_geometries.end()) {
        if (primitives.count > 1) {  // triangles, whose tree is refitted
            RTCGeometry mesh = rtcGetGeometry(moved.scene.get(), known->second);
            rtcUpdateGeometryBuffer(mesh, RTC_BUFFER_TYPE_VERTEX, 0);
            return rtcCommitGeometry(mesh);
        }
        rtcDetachGeometry(moved.scene.get(), known->second);
        handles.moved_geometries.erase(known);
    }
    if (primitives.count > 0) handles.moved_geometries[object] = handles.add_moved(primitives);
}

void EmbreeScene::commit() {
    rtcCommitScene(handles_->moved.scene.get());
    embree::check(handles_->device.get(), "moving an object");
}

}  // namespace tintype
