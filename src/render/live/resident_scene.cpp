#include "render/live/resident_scene.h"

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "core/error.h"
#include "render/compile/environment.h"
#include "render/compile/geometry.h"
#include "render/compile/lights.h"
#include "render/compile/materials.h"
#include "render/compile/objects.h"
#include "render/cpu/embree_scene.h"
#include "render/live/wide_forest.h"
#include "render/parallel.h"

namespace tintype {

using kernel::ObjectRecord;
using kernel::Primitive;

class ResidentScene::Content {
public:
    Content(const SceneData& data, SceneMemory& memory)
        : memory_(memory),
          origin_(data.origin),
          radius_(data.radius),
          meshes_(data.geometry.meshes),
          places_(data.geometry.object_places),
          flags_(data.geometry.object_flags),
          primitives_(memory, data.geometry.set.primitives),
          objects_(memory, data.geometry.objects) {
        view_.primitives = primitives_.data();
        view_.objects = objects_.data();
        view_.primitive_flags = data.geometry.primitive_flags;
        upload_meshes(view_, data.geometry, into(mesh_blocks_));
        set_materials(data.materials);
        set_environment(data.lights.environment);
        set_lights(data.lights, data.geometry.objects);
        if (data.geometry.nodes.empty()) {
            embree_.emplace(data.geometry.set, view_);
        } else {
            view_.nodes = forest_.emplace(data.geometry, memory, primitives_).nodes();
        }
    }

    const kernel::SceneView& view() const { return view_; }
    const EmbreeScene* embree() const { return embree_ ? &*embree_ : nullptr; }
    glm::dvec3 origin() const { return origin_; }

    /// Unset if the edits cannot be followed, which leaves this unfit for use.
    std::optional<std::vector<ObjectRecord>> follow(const Scene& scene, const SceneChanges& changes) {
        const Bounds extent = extent_of(scene, mesh_bounds(scene));
        const auto changes_shape = [&](uint32_t i) {
            return is_exact_sphere(scene.objects[i]) != ((flags_[i] & Primitive::sphere) != 0);
        };
        if (!origin_serves(origin_, extent) || std::ranges::any_of(changes.objects, changes_shape)) return std::nullopt;

        // Records are small, so all are made again. Only trees, lights and images are worth sparing.
        SceneData data{.origin = origin_, .radius = extent.radius(), .materials = compile_materials(scene, albedos_)};
        if (!changes.materials.empty()) set_materials(data.materials);
        if (changes.environment) set_environment(compile_environment(scene.environment));
        if (affects_lights(scene, changes) || data.radius != radius_) relight(scene, data);

        const ObjectCompiler compiler(scene, meshes_, origin_);
        std::vector<ObjectRecord> objects(scene.objects.size());
        const auto compile_object = [&](size_t i) {
            objects[i] = compiler.record_of(static_cast<uint32_t>(i));
            objects[i].first_light = first_lights_[i];
        };
        for_each_index(objects.size(), compile_object, 1024);
        classify_objects(objects, data.materials);
        objects_.write(0, objects);
        if (!rearrange(scene, compiler, changes.objects)) return std::nullopt;
        return objects;
    }

private:
    using Blocks = std::vector<SceneMemory::Block>;

    /// What is uploaded takes the place of what `blocks` held.
    Upload into(Blocks& blocks) {
        blocks.clear();
        return [&](std::span<const std::byte> bytes) { return blocks.emplace_back(memory_.upload(bytes)).get(); };
    }

    std::vector<Bounds> mesh_bounds(const Scene& scene) const {
        std::vector<Bounds> bounds(scene.meshes.size());
        std::ranges::transform(std::span(meshes_).first(bounds.size()), bounds.begin(), &StoredMesh::bounds);
        return bounds;
    }

    void set_materials(const MaterialData& materials) {
        std::vector<const void*> texels;
        for (size_t i = 0; i < materials.images.size(); ++i) {
            auto known = images_.find(materials.image_ids[i]);
            if (known == images_.end()) {
                known =
                    images_.emplace(materials.image_ids[i], memory_.upload(texel_bytes(*materials.images[i]))).first;
            }
            texels.push_back(known->second.get());
        }
        upload_materials(view_, materials, steps_reading(materials, texels), into(material_blocks_));
        albedos_ = materials.albedos;
    }

    void set_environment(const EnvironmentData& environment) {
        upload_environment(view_, environment, into(environment_blocks_));
        environment_power_ = environment.sampled_power;
    }

    void set_lights(const LightData& lights, std::span<const ObjectRecord> objects) {
        upload_lights(view_, lights, into(light_blocks_));
        first_lights_.resize(objects.size());
        std::ranges::transform(objects, first_lights_.begin(), &ObjectRecord::first_light);
    }

    bool affects_lights(const Scene& scene, const SceneChanges& changes) const {
        const auto shines = [&](uint32_t i) {
            return first_lights_[i] != none || emits(scene.materials[scene.objects[i].material]);
        };
        if (changes.lights || changes.environment || std::ranges::any_of(changes.objects, shines)) return true;
        std::vector<bool> changed(scene.materials.size());
        for (const uint32_t material : changes.materials) changed[material] = true;
        for (uint32_t i = 0; i < scene.objects.size(); ++i) {
            if (changed[scene.objects[i].material] && shines(i)) return true;
        }
        return false;
    }

    void relight(const Scene& scene, SceneData& data) {
        data.geometry = compile_emitters(scene, origin_, mesh_bounds(scene));
        const LightData lights = compile_lights(scene, data, {.sampled_power = environment_power_});
        set_lights(lights, data.geometry.objects);
        radius_ = data.radius;
    }

    /// Brings the primitives and their trees up to date. Returns false if that cannot be done.
    bool rearrange(const Scene& scene, const ObjectCompiler& compiler, std::span<const uint32_t> moved) {
        constexpr uint32_t detached = kernel::RestampPrimitives::detached;
        bool restamp = false;
        view_.primitive_flags = 0;
        for (uint32_t i = 0; i < flags_.size(); ++i) {
            const uint32_t flags = compiler.flags_of(i);
            if (scene.objects[i].visible) view_.primitive_flags |= flags;
            restamp = restamp || flags != (flags_[i] & ~detached);
            flags_[i] = flags | (flags_[i] & detached);
        }
        for (const uint32_t i : moved) {
            restamp = restamp || (forest_ && (flags_[i] & detached) == 0);
            flags_[i] |= detached;
            std::vector<Primitive> primitives(scene.objects[i].visible ? compiler.primitive_count(i) : 0);
            if (!primitives.empty()) compiler.fill(i, primitives);
            place(i, primitives);
        }
        if (restamp) {
            const ResidentArray<uint32_t> flags(memory_, flags_);
            memory_.restamp({primitives_.data(), flags.data(), forest_ ? forest_->first_added_primitive() : 0},
                            primitives_.size());
        }
        return moved.empty() || commit();
    }

    /// An object with no primitives is hidden.
    void place(uint32_t object, std::span<const Primitive> primitives) {
        if (forest_) return primitives.empty() ? forest_->hide(object) : forest_->place(object, primitives);
        primitives_.write(places_[object].first, primitives);
        embree_->move(object, {places_[object].first, static_cast<uint32_t>(primitives.size())});
    }

    bool commit() {
        if (embree_) {
            embree_->commit();
            return true;
        }
        const bool fits = forest_->commit();
        view_.nodes = forest_->nodes();
        view_.primitives = primitives_.data();
        return fits;
    }

    SceneMemory& memory_;
    kernel::SceneView view_{};

    glm::dvec3 origin_;
    double radius_;
    std::vector<StoredMesh> meshes_;
    std::vector<Range> places_;                   // by object; for Embree, which leaves the primitives in order
    std::vector<uint32_t> flags_, first_lights_;  // by object
    AlbedoTables albedos_;
    double environment_power_ = 0;

    ResidentArray<Primitive> primitives_;
    ResidentArray<ObjectRecord> objects_;
    Blocks mesh_blocks_, material_blocks_, environment_blocks_, light_blocks_;
    std::map<ImageId, SceneMemory::Block> images_;
    std::optional<WideForest> forest_;
    std::optional<EmbreeScene> embree_;
};

ResidentScene::ResidentScene(const SceneData& data, std::unique_ptr<SceneMemory> memory)
    : memory_(std::move(memory)),
      wide_(!data.geometry.nodes.empty()),
      content_(std::make_unique<Content>(data, *memory_)) {}

ResidentScene::~ResidentScene() = default;

const kernel::SceneView& ResidentScene::view() const {
    if (!content_) throw Error({"", "the last edit could not be rendered", "undo it"});
    return content_->view();
}

const EmbreeScene* ResidentScene::embree() const { return content_ ? content_->embree() : nullptr; }

glm::dvec3 ResidentScene::origin() const { return content_ ? content_->origin() : glm::dvec3(0); }

std::vector<ObjectRecord> ResidentScene::update(const Scene& scene, const SceneChanges& changes) {
    if (std::unique_ptr<Content> content = std::move(content_)) {
        if (std::optional<std::vector<ObjectRecord>> objects = content->follow(scene, changes)) {
            content_ = std::move(content);
            return std::move(*objects);
        }
    }
    SceneData data = compile_scene(scene);
    if (wide_) build_wide_bvh(data.geometry);
    content_ = std::make_unique<Content>(data, *memory_);
    return std::move(data.geometry.objects);
}

}  // namespace tintype
