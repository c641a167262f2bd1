#include "render/cpu/embree_scene.h"

#include <deque>
#include <glm/mat4x3.hpp>
#include <map>
#include <numeric>

#include "render/bvh/box.h"
#include "render/cpu/embree_callbacks.h"

namespace tintype {

namespace {

using namespace kernel;
using embree::Owned;

void bound_sphere(const RTCBoundsFunctionArguments* arguments) {
    const Section& section = *static_cast<const Section*>(arguments->geometryUserPtr);
    const Box box = box_of(section.all[section.first + arguments->primID]);
    *arguments->bounds_o = {box.lower.x, box.lower.y, box.lower.z, 0, box.upper.x, box.upper.y, box.upper.z, 0};
}

}  // namespace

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
        Handles::attach(mesh, handles.new_triangles(range), Section::triangles_id);
        rtcCommitScene(mesh);
    }
    handles.top_level = handles.new_scene();
    RTCScene top_level = handles.top_level.get();
    Handles::attach(top_level, handles.new_triangles(set.triangles), Section::triangles_id);
    Handles::attach(top_level, handles.new_spheres(set.spheres), Section::spheres_id);
    for (uint32_t i = 0; i < set.instances.count; ++i) {
        Handles::attach(top_level, handles.new_instance(view.primitives[set.instances.first + i]),
                        Section::first_instance_id + i);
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
