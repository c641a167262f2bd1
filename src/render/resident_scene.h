#pragma once

#include <map>

#include "device/buffer.h"
#include "film/legend.h"
#include "kernel/staging/floor.h"
#include "render/compile/scene_data.h"
#include "scene/edit/edits.h"
#include "scene/geometry/footing.h"
#include "scene/geometry/solids.h"
#include "scene/light_groups.h"
#include "trace/tracer.h"

namespace tintype {

class ObjectCompiler;

/// A compiled scene in a device's memory, which can follow edits without being compiled again. To do so it keeps a name
/// and a few numbers for each object and mesh on the host, and nothing for each triangle. Failures throw Error.
class ResidentScene {
public:
    /// Compiles `scene`, and builds `tracer` over it.
    ResidentScene(const Scene& scene, Device& device, std::unique_ptr<Tracer> tracer);

    const kernel::SceneView& view() const { return view_; }
    const Tracer& tracer() const { return *tracer_; }

    /// The point of the Scene that kernels call (0, 0, 0).
    glm::dvec3 origin() const { return origin_; }

    /// Encloses every object.
    kernel::Sphere bounds() const { return bounds_; }

    const FilmLegend& legend() const { return legend_; }

    const Footing& footing() const { return footing_; }

    /// Fills in the records that are kept for a floor, which follow the scene's own. They last until the next `follow`.
    /// `material` has at most two lobes, and neither textures nor tables of albedo.
    kernel::Floor lay_floor(const Material& material, double height);

    // What photons are planned from.
    std::span<const CausticLight> sources() const { return sources_; }
    std::span<const kernel::PhotonTarget> casters() const { return glass_.casters; }
    double mean_sky() const { return environment_.mean * view_.environment.strength; }

    /// Whether a sharp light may shine on a specular surface, which makes paths that only photons find.
    bool needs_photons() const;

    bool has_scattering_media() const;

    /// Whether a ray that leaves the scene in these media is in one that goes on for ever.
    bool is_endless(kernel::MediumStack media) const;

    /// Whether Tintype or `--env` gave it its sky, and paths alone would find any light of its own.
    bool has_borrowed_light() const;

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
    const void* keep_texels(ImageId id, const SceneImage& image);
    void set_materials(MaterialData materials);
    void set_outline(const Scene& scene, const Bounds& extent, GlassData glass);
    void set_environment(const EnvironmentData& environment);
    bool set_names(const Scene& scene);
    void set_lights(LightData& lights, std::span<const kernel::ObjectRecord> objects);
    bool affects_lights(const Scene& scene, const SceneChanges& changes) const;
    bool move(const Scene& scene, const ObjectCompiler& compiler, std::span<const uint32_t> moved);

    Device& device_;
    kernel::SceneView view_{};
    glm::dvec3 origin_{0};
    double radius_ = 0;
    std::vector<StoredMesh> meshes_;
    std::vector<ObjectPlaces> places_;
    AlbedoTables albedos_;
    ShapeSurvey shapes_;
    LightGroups groups_;
    FilmLegend legend_;
    kernel::Sphere bounds_{};
    Footing footing_;
    uint32_t floor_material_ = 0, first_floor_lobe_ = 0;
    GlassData glass_;
    std::vector<kernel::MediumRecord> media_;
    std::vector<CausticLight> sources_;
    EnvironmentLevels environment_;
    bool has_instanced_lights_ = false, has_borrowed_sky_ = false;

    Buffer<kernel::Aligned4> positions_{device_};
    Buffer<kernel::ObjectRecord> objects_{device_};
    Arrays mesh_arrays_, material_arrays_, glass_arrays_, environment_arrays_, light_arrays_;
    std::map<ImageId, Buffer<std::byte>> images_;
    std::map<ImageId, SceneImage> host_images_;
    std::unique_ptr<Tracer> tracer_;
};

}  // namespace tintype
