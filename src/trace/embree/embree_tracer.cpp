#include "trace/embree/embree_tracer.h"

#include <map>

#include "trace/embree/queries.h"

namespace tintype {
namespace {

using namespace kernel;
using embree::Owned;

void bound_sphere(const RTCBoundsFunctionArguments* arguments) {
    const auto& spheres = *static_cast<const EmbreeSpheres*>(arguments->geometryUserPtr);
    const Box box = box_of(spheres.records[spheres.objects[arguments->primID]].sphere());
    *arguments->bounds_o = {box.lower.x, box.lower.y, box.lower.z, 0, box.upper.x, box.upper.y, box.upper.z, 0};
}

void bound_bunch(const RTCBoundsFunctionArguments* arguments) {
    const Box box = static_cast<const TriangleMesh*>(arguments->geometryUserPtr)->box_of_bunch(arguments->primID);
    *arguments->bounds_o = {box.lower.x, box.lower.y, box.lower.z, 0, box.upper.x, box.upper.y, box.upper.z, 0};
}

/// A geometry's id is its object's number. The spheres of the first build are one more geometry, after those.
class EmbreeTracer final : public Tracer {
public:
    void build(const SceneView& scene, std::span<const TriangleMesh> meshes, std::span<const Shape> shapes) override {
        view_ = scene;
        for (const TriangleMesh& mesh : meshes) {
            RTCScene shared = meshes_.emplace_back(new_scene(false)).get();
            attach(shared, mesh.is_cloud ? new_beads(mesh) : new_triangles(mesh), 0);
            rtcCommitScene(shared);
        }
        scenes_.first = new_scene(false);
        spheres_ = {scene.objects};
        for (const Shape& shape : shapes) {
            if (std::holds_alternative<Sphere>(shape.form)) {
                spheres_.objects.push_back(shape.object);
            } else {
                attach(scenes_.first.get(), new_geometry(shape), shape.object);
            }
        }
        if (!spheres_.objects.empty()) attach(scenes_.first.get(), new_spheres(spheres_), shapes.size());
        rtcCommitScene(scenes_.first.get());
        embree::check(device_.get(), "building the BVH");
    }

    bool move(std::span<const Shape> moved, std::span<const uint32_t> flags) override {
        if (moved.empty()) return true;
        if (!scenes_.moved) scenes_.moved = new_scene(true);
        scenes_.has_moved.resize(flags.size());
        for (const Shape& shape : moved) place(shape);
        rtcCommitScene(scenes_.moved.get());
        embree::check(device_.get(), "moving an object");
        return true;
    }

    void drain(const ClosestHitQueue& queue, const Work& work) const override {
        work.begin();
        find_closest_hits(scenes_, queue, work.count());
    }

    void drain(const ShadowQueue& queue, const Work& work) const override {
        work.begin();
        find_visibilities(scenes_, queue, work.count());
    }

private:
    Owned<RTCScene> new_scene(bool changing) const {
        Owned<RTCScene> scene(rtcNewScene(device_.get()));
        const RTCSceneFlags flags = RTC_SCENE_FLAG_ROBUST | embree::filter_in_query;
        rtcSetSceneFlags(scene.get(), changing ? flags | RTC_SCENE_FLAG_DYNAMIC : flags);
        // At low quality each geometry has a tree of its own.
        rtcSetSceneBuildQuality(scene.get(), changing ? RTC_BUILD_QUALITY_LOW : RTC_BUILD_QUALITY_HIGH);
        return scene;
    }

    Owned<RTCGeometry> new_geometry(RTCGeometryType type) const {
        Owned<RTCGeometry> geometry(rtcNewGeometry(device_.get(), type));
        embree::check(device_.get(), "receiving the objects");
        return geometry;
    }

    static void attach(RTCScene scene, const Owned<RTCGeometry>& geometry, unsigned id) {
        if (!geometry) return;
        rtcCommitGeometry(geometry.get());
        rtcAttachGeometryByID(scene, geometry.get(), id);
    }

    Owned<RTCGeometry> new_triangles(const TriangleMesh& mesh) const {
        if (mesh.triangles.empty()) return {};
        Owned<RTCGeometry> geometry = new_geometry(RTC_GEOMETRY_TYPE_TRIANGLE);
        rtcSetSharedGeometryBuffer(geometry.get(), RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                                   view_.positions + mesh.first_position, 0, sizeof(Aligned4), mesh.positions.size());
        rtcSetSharedGeometryBuffer(geometry.get(), RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                                   view_.triangles + mesh.first_triangle, 0, sizeof(glm::uvec3), mesh.triangles.size());
        rtcSetGeometryIntersectFilterFunction(geometry.get(), filter_triangle);
        return geometry;
    }

    Owned<RTCGeometry> new_round_things(const void* data, size_t count, RTCBoundsFunction bound) const {
        Owned<RTCGeometry> geometry = new_geometry(RTC_GEOMETRY_TYPE_USER);
        rtcSetGeometryUserData(geometry.get(), const_cast<void*>(data));
        rtcSetGeometryUserPrimitiveCount(geometry.get(), count);
        rtcSetGeometryBoundsFunction(geometry.get(), bound, nullptr);
        rtcSetGeometryIntersectFunction(geometry.get(), hit_sphere);
        rtcSetGeometryOccludedFunction(geometry.get(), block_by_sphere);
        return geometry;
    }

    Owned<RTCGeometry> new_spheres(const EmbreeSpheres& spheres) const {
        return new_round_things(&spheres, spheres.objects.size(), bound_sphere);
    }

    /// `cloud` is read only while its scene is built.
    Owned<RTCGeometry> new_beads(const TriangleMesh& cloud) const {
        return new_round_things(&cloud, cloud.primitive_count(), bound_bunch);
    }

    /// Null for a hidden object.
    Owned<RTCGeometry> new_geometry(const Shape& shape) {
        if (const auto* mesh = std::get_if<TriangleMesh>(&shape.form)) return new_triangles(*mesh);
        if (std::holds_alternative<Sphere>(shape.form)) {
            return new_spheres(moved_spheres_[shape.object] = {view_.objects, {shape.object}});
        }
        const auto* instance = std::get_if<MeshInstance>(&shape.form);
        if (instance == nullptr) return {};
        const ObjectRecord& object = view_.objects[shape.object];
        const glm::mat4x3 to_world(object.to_world[0], object.to_world[1], object.to_world[2], object.translation);
        Owned<RTCGeometry> geometry = new_geometry(RTC_GEOMETRY_TYPE_INSTANCE);
        rtcSetGeometryInstancedScene(geometry.get(), meshes_[instance->mesh].get());
        rtcSetGeometryTransform(geometry.get(), 0, RTC_FORMAT_FLOAT3X4_COLUMN_MAJOR, &to_world);
        return geometry;
    }

    void place(const Shape& shape) {
        scenes_.has_moved[shape.object] = true;
        Owned<RTCGeometry>& geometry = moved_geometries_[shape.object];
        const bool is_mesh = std::holds_alternative<TriangleMesh>(shape.form);
        if (geometry && is_mesh) {  // whose tree is refitted
            rtcUpdateGeometryBuffer(geometry.get(), RTC_BUFFER_TYPE_VERTEX, 0);
            return rtcCommitGeometry(geometry.get());
        }
        if (geometry) rtcDetachGeometry(scenes_.moved.get(), shape.object);
        geometry = new_geometry(shape);
        if (geometry && is_mesh) rtcSetGeometryBuildQuality(geometry.get(), RTC_BUILD_QUALITY_REFIT);
        attach(scenes_.moved.get(), geometry, shape.object);
    }

    SceneView view_{};  // only its geometry is read
    Owned<RTCDevice> device_ = embree::new_device();
    std::vector<Owned<RTCScene>> meshes_;
    EmbreeSpheres spheres_;
    std::map<uint32_t, EmbreeSpheres> moved_spheres_;
    std::map<uint32_t, Owned<RTCGeometry>> moved_geometries_;
    EmbreeScenes scenes_;
};

}  // namespace

std::unique_ptr<Tracer> make_embree_tracer() { return std::make_unique<EmbreeTracer>(); }

}  // namespace tintype
