#pragma once

#include <map>

#include "device/buffer.h"
#include "render/compile/scene_data.h"
#include "scene/edit/edits.h"
#include "trace/tracer.h"

namespace tintype {

class ObjectCompiler;

/// A compiled scene in a device's memory, which can follow edits without being compiled again. To do so it keeps a few
/// numbers for each object and mesh on the host, and nothing for each triangle. Failures throw Error.
class ResidentScene {
public:
    /// Compiles `scene`, and builds `tracer` over it.
    ResidentScene(const Scene& scene, Device& device, std::unique_ptr<Tracer> tracer);

    const kernel::SceneView& view() const { return view_; }
    const Tracer& tracer() const { return *tracer_; }

    /// The point of the Scene that kernels call (0, 0, 0).
    glm::dvec3 origin() const { return origin_; }

    /// `scene` is the one that was compiled, and `changes` lists what has been edited in it since then or the last
    /// call. If that cannot be followed it returns false, and this is unfit for use, as it is after a failure.
    bool follow(const Scene& scene, const SceneChanges& changes);

private:
    using Arrays = std::vector<Buffer<std::byte>>;

    /// What an ObjectCompiler cannot work out from one object.
    struct ObjectPlaces {
        uint32_t first_position, first_light;
        bool is_sphere;
    };

    Upload into(Arrays& arrays);
    std::vector<Bounds> mesh_bounds(const Scene& scene) const;
    void set_materials(const MaterialData& materials);
    void set_environment(const EnvironmentData& environment);
    void set_lights(const LightData& lights, std::span<const kernel::ObjectRecord> objects);
    bool affects_lights(const Scene& scene, const SceneChanges& changes) const;
    bool move(const Scene& scene, const ObjectCompiler& compiler, std::span<const uint32_t> moved);

    Device& device_;
    kernel::SceneView view_{};
    glm::dvec3 origin_{0};
    double radius_ = 0;
    std::vector<StoredMesh> meshes_;
    std::vector<ObjectPlaces> places_;
    AlbedoTables albedos_;
    double environment_power_ = 0;
    bool has_instanced_lights_ = false;

    Buffer<kernel::Aligned4> positions_{device_};
    Buffer<kernel::ObjectRecord> objects_{device_};
    Arrays mesh_arrays_, material_arrays_, environment_arrays_, light_arrays_;
    std::map<ImageId, Buffer<std::byte>> images_;
    std::unique_ptr<Tracer> tracer_;
};

}  // namespace tintype
