#include "render/resident_scene.h"

#include <algorithm>

#include "core/parallel.h"
#include "kernel/materials/features.h"
#include "render/compile/environment.h"
#include "render/compile/geometry.h"
#include "render/compile/glass.h"
#include "render/compile/lights.h"
#include "render/compile/mark_groups.h"
#include "render/compile/materials.h"
#include "render/compile/objects.h"
#include "scene/environments.h"

namespace tintype {

using kernel::ObjectFlags;
using kernel::ObjectRecord;

namespace {

constexpr size_t floor_objects = 2, floor_lobes = 2;

}  // namespace

ResidentScene::ResidentScene(const Scene& scene, Device& device, std::unique_ptr<Tracer> tracer)
    : device_(device), tracer_(std::move(tracer)) {
    SceneData data = compile_scene(scene);
    set_names(scene);
    mark_light_groups(data.geometry.objects, groups_);
    const GeometryData& geometry = data.geometry;
    origin_ = data.origin;
    radius_ = data.radius;
    meshes_ = geometry.meshes;
    shapes_ = data.shapes;
    for (const ObjectRecord& object : geometry.objects)
        places_.push_back({object.first_position, none, object.is(ObjectFlags::sphere)});

    view_.positions = positions_.upload(geometry.positions);
    view_.objects = objects_.resize(geometry.objects.size() + floor_objects);
    objects_.write(0, geometry.objects);
    view_.object_flags = geometry.object_flags;
    view_.surface_kernels = data.surface_kernels;
    upload_meshes(view_, geometry, into(mesh_arrays_));
    set_materials(data.materials);
    set_outline(scene, extent_of(scene, mesh_bounds(scene)), data.glass);
    set_environment(data.lights.environment);
    set_lights(data.lights, geometry.objects);

    const ObjectCompiler compiler(scene, meshes_, origin_);
    std::vector<Shape> shapes(scene.objects.size());
    const auto describe = [&](size_t i) {
        shapes[i] =
            compiler.shape_of(i, places_[i].first_position, geometry.positions.data() + places_[i].first_position);
    };
    for_each_index(shapes.size(), describe, 1024);
    tracer_->build(view_, shared_meshes(geometry), shapes);
}

bool ResidentScene::follow(const Scene& scene, const SceneChanges& changes) {
    if (changes.structure) return false;
    const Bounds extent = extent_of(scene, mesh_bounds(scene));
    const auto changes_shape = [&](uint32_t i) { return is_exact_sphere(scene.objects[i]) != places_[i].is_sphere; };
    if (!origin_serves(origin_, extent) || std::ranges::any_of(changes.objects, changes_shape)) return false;

    // Records are small, so all are made again. Only trees, lights and images are worth sparing.
    SceneData data{.origin = origin_, .radius = extent.radius(), .materials = compile_materials(scene, albedos_)};
    if (!changes.materials.empty()) set_materials(data.materials);
    if (changes.environment) set_environment(compile_environment(scene.environment));
    if (set_names(scene) || affects_lights(scene, changes) || data.radius != radius_) {
        data.geometry = compile_emitters(scene, origin_, mesh_bounds(scene));
        LightData lights = compile_lights(scene, data, {.levels = environment_});
        set_lights(lights, data.geometry.objects);
        radius_ = data.radius;
    }

    const ObjectCompiler compiler(scene, meshes_, origin_);
    std::vector<ObjectRecord> objects(scene.objects.size());
    const auto compile_object = [&](size_t i) {
        objects[i] = compiler.record_of(i);
        objects[i].first_position = places_[i].first_position;
        objects[i].first_light = places_[i].first_light;
    };
    for_each_index(objects.size(), compile_object, 1024);
    set_outline(scene, extent, compile_glass(scene, compiler, shapes_, objects));
    view_.surface_kernels = classify_objects(objects, data.materials, has_instanced_lights_);
    mark_light_groups(objects, groups_);
    objects_.write(0, objects);
    return move(scene, compiler, changes.objects);
}

kernel::Floor ResidentScene::lay_floor(const Material& material, double height) {
    MaterialData materials = compile_materials({.materials = {material}});
    const glm::dvec3 up = footing_.up;
    // The gap keeps it apart from a face that the subject rests on.
    const double level = height - 2e-5 * (footing_.radius + glm::distance(footing_.middle, origin_));
    kernel::Floor floor{.object = static_cast<uint32_t>(places_.size()),
                        .center = footing_.middle + up * (level - glm::dot(footing_.middle, up)) - origin_,
                        .frame = kernel::frame_about(up),
                        .radius = static_cast<float>(footing_.radius),
                        .cuts_objects = footing_.lowest < level};
    const kernel::Frame& frame = floor.frame;
    std::array<ObjectRecord, floor_objects> records{
        {{.flags = ObjectFlags::plane,
          .first_light = none,
          .facing = 1,
          .precedence = kernel::Precedence::opaque,
          .to_world = {frame.tangent, frame.normal, frame.to_world({0, 1, 0})},
          .translation = floor.center,
          .radius = floor.radius}}};
    floor.surface_kernels = classify_objects(std::span(records).first(1), materials, has_instanced_lights_);
    records[0].material = floor_material_;
    records[1] = records[0];
    records[1].surface_kernel = std::size(kernel::surface_kernels);  // none of them, since CatchShadows shades it
    objects_.write(floor.object, records);

    const auto overwrite = [&]<class Record>(const Record* first, const std::vector<Record>& with) {
        device_.copy(const_cast<Record*>(first), with.data(), with.size() * sizeof(Record));
    };
    materials.materials.front().first_lobe = first_floor_lobe_;
    overwrite(view_.materials + floor_material_, materials.materials);
    overwrite(view_.lobes + first_floor_lobe_, materials.lobes);
    return floor;
}

/// What is uploaded takes the place of what `arrays` held.
Upload ResidentScene::into(Arrays& arrays) {
    arrays.clear();
    return [&](std::span<const std::byte> bytes) { return arrays.emplace_back(device_, bytes).data(); };
}

std::vector<Bounds> ResidentScene::mesh_bounds(const Scene& scene) const {
    std::vector<Bounds> bounds(scene.meshes.size());
    std::ranges::transform(std::span(meshes_).first(bounds.size()), bounds.begin(), &StoredMesh::bounds);
    return bounds;
}

/// Returns where kernels read them. The CPU needs no copy.
const void* ResidentScene::keep_texels(ImageId id, const SceneImage& image) {
    if (device_.is_host()) return texel_bytes(host_images_.try_emplace(id, image).first->second).data();
    return images_.try_emplace(id, device_, texel_bytes(image)).first->second.data();
}

void ResidentScene::set_materials(MaterialData materials) {
    floor_material_ = add(materials.materials, {});
    first_floor_lobe_ = materials.lobes.size();
    materials.lobes.resize(first_floor_lobe_ + floor_lobes);
    std::vector<const void*> texels(materials.images.size());
    for (size_t i = 0; i < texels.size(); ++i) texels[i] = keep_texels(materials.image_ids[i], materials.images[i]);
    upload_materials(view_, materials, steps_reading(materials, texels), into(material_arrays_));
    albedos_ = materials.albedos;
    media_ = materials.media;
}

void ResidentScene::set_outline(const Scene& scene, const Bounds& extent, GlassData glass) {
    bounds_ = {extent.center() - origin_, static_cast<float>(1.01 * extent.radius())};
    footing_ = footing_of(scene, mesh_bounds(scene));
    glass_ = std::move(glass);
    upload_glass(view_, glass_, into(glass_arrays_));
    has_borrowed_sky_ = scene.environment && scene.environment_is_supplied &&
                        std::ranges::all_of(scene.suns, belongs_to_sky) && scene.point_lights.empty();
}

bool ResidentScene::has_borrowed_light() const {
    return has_borrowed_sky_ && (glass_.casters.empty() || std::ranges::all_of(sources_, &CausticLight::is_distant));
}

bool ResidentScene::has_scattering_media() const {
    return std::ranges::any_of(media_, [](const auto& medium) { return !kernel::is_black(medium.scattering); });
}

bool ResidentScene::is_endless(kernel::MediumStack media) const {
    const kernel::SceneView on_host{
        .media = media_.data(), .solids = glass_.solids.data(), .first_solid = glass_.first_solid};
    const kernel::MediumRecord* medium = kernel::medium_along(on_host, media, true);
    return medium != nullptr && kernel::mean_of(medium->extinction) > 0;
}

bool ResidentScene::needs_photons() const {
    return glass_.has_polished && std::ranges::any_of(sources_, &CausticLight::is_sharp);
}

void ResidentScene::set_environment(const EnvironmentData& environment) {
    upload_environment(view_, environment, into(environment_arrays_));
    environment_ = environment.levels;
}

/// Returns whether the light groups have changed.
bool ResidentScene::set_names(const Scene& scene) {
    const auto names_of = [](const auto& parts) {
        auto names = std::make_shared<std::vector<std::string>>();
        names->reserve(parts.size());
        for (const auto& part : parts) names->push_back(part.name);
        return names;
    };
    const LightGroups before = std::exchange(groups_, light_groups_of(scene));
    legend_ = {names_of(scene.objects), names_of(scene.materials),
               std::make_shared<std::vector<std::string>>(groups_.names)};
    return groups_ != before;
}

void ResidentScene::set_lights(LightData& lights, std::span<const ObjectRecord> objects) {
    mark_light_groups(lights.lights, lights.distant_count, objects, groups_);
    upload_lights(view_, lights, into(light_arrays_));
    view_.backdrop_group = lights.distant_count > 0 ? lights.lights[lights.distant_count - 1].group : 0;
    sources_ = lights.sources;
    has_instanced_lights_ = !lights.shared_triangles.empty();
    for (size_t i = 0; i < objects.size(); ++i) places_[i].first_light = objects[i].first_light;
}

bool ResidentScene::affects_lights(const Scene& scene, const SceneChanges& changes) const {
    const auto shines = [&](uint32_t i) {
        return places_[i].first_light != none || emits(scene.materials[scene.objects[i].material]);
    };
    if (changes.lights || changes.environment || std::ranges::any_of(changes.objects, shines)) return true;
    std::vector<bool> changed(scene.materials.size());
    for (const uint32_t material : changes.materials) changed[material] = true;
    for (uint32_t i = 0; i < scene.objects.size(); ++i) {
        if (changed[scene.objects[i].material] && shines(i)) return true;
    }
    return false;
}

bool ResidentScene::move(const Scene& scene, const ObjectCompiler& compiler, std::span<const uint32_t> moved) {
    std::vector<uint32_t> flags(scene.objects.size());
    view_.object_flags = 0;
    for (uint32_t i = 0; i < flags.size(); ++i) {
        flags[i] = compiler.flags_of(i);
        if (scene.objects[i].visible) view_.object_flags |= flags[i];
    }
    std::vector<std::vector<kernel::Aligned4>> positions;
    std::vector<Shape> shapes;
    for (const uint32_t i : moved) {
        const std::span own = positions.emplace_back(compiler.own_position_count(i));
        compiler.place(i, own);
        positions_.write(places_[i].first_position, own);
        shapes.push_back(compiler.shape_of(i, places_[i].first_position, own.data()));
    }
    return tracer_->move(shapes, flags);
}

}  // namespace tintype
