#include "render/compile/scene_data.h"

#include <tbb/parallel_invoke.h>

#include <array>
#include <bit>
#include <map>

#include "kernel/materials/features.h"
#include "render/compile/environment.h"
#include "render/compile/geometry.h"
#include "render/compile/glass.h"
#include "render/compile/lights.h"
#include "render/compile/materials.h"
#include "render/compile/precision.h"

namespace tintype {
namespace {

const std::array<float, 256>& srgb_bytes() {
    static const std::array<float, 256> table = [] {
        std::array<float, 256> values{};
        for (size_t i = 0; i < values.size(); ++i) values[i] = srgb_to_linear(static_cast<float>(i) / 255);
        return values;
    }();
    return table;
}

template <class Items>
auto put(const Items& items, const Upload& upload) {
    return static_cast<decltype(items.data())>(upload(std::as_bytes(std::span(items))));
}

}  // namespace

SceneData compile_scene(const Scene& scene) {
    const std::vector<Bounds> mesh_bounds = bounds_of_meshes(scene);
    const Bounds extent = extent_of(scene, mesh_bounds);
    SceneData data{.origin = choose_origin(extent), .radius = extent.radius()};
    tbb::parallel_invoke([&] { data.materials = compile_materials(scene); },
                         [&] { data.geometry = compile_geometry(scene, data.origin, mesh_bounds); });
    data.glass = compile_glass(scene, {scene, data.geometry.meshes, data.origin}, data.shapes, data.geometry.objects);

    data.lights = compile_lights(scene, data, compile_environment(scene.environment));
    data.surface_kernels =
        classify_objects(data.geometry.objects, data.materials, !data.lights.shared_triangles.empty());
    return data;
}

Bounds extent_of(const Scene& scene, const std::vector<Bounds>& mesh_bounds) {
    Bounds extent;
    for (const Object& object : scene.objects) include_object(extent, object, mesh_bounds);
    return extent;
}

bool origin_serves(glm::dvec3 origin, const Bounds& extent) {
    constexpr double radii = 16;  // costs three bits more than choose_origin allows
    return extent.radius() <= largest_radius && glm::distance(origin, extent.center()) <= radii * extent.radius();
}

/// Materials of the same build share a class, and classes are numbered so that similar builds are neighbours.
uint32_t classify_objects(std::span<kernel::ObjectRecord> objects, const MaterialData& materials,
                          bool has_instanced_lights) {
    const auto build_of = [&](const kernel::MaterialRecord& material) {
        std::vector<uint32_t> build{material.lobe_count};
        for (const kernel::LobeRecord& lobe :
             std::span(materials.lobes).subspan(material.first_lobe, material.lobe_count)) {
            build.insert(build.end(),
                         {static_cast<uint32_t>(lobe.header.model.kind), lobe.header.table == none ? 0U : 1U});
        }
        build.push_back(material.slot_count);
        return build;
    };
    std::map<std::vector<uint32_t>, uint8_t> classes;
    for (const kernel::MaterialRecord& material : materials.materials) classes[build_of(material)];
    size_t rank = 0;
    for (auto& entry : classes) entry.second = static_cast<uint8_t>(rank++ * kernel::shading_classes / classes.size());
    std::vector<uint8_t> class_of;
    class_of.reserve(materials.materials.size());
    for (const kernel::MaterialRecord& material : materials.materials) class_of.push_back(classes[build_of(material)]);

    uint32_t in_use = 0;
    for (kernel::ObjectRecord& object : objects) {
        const uint32_t needed = materials.features[object.material] |
                                (has_instanced_lights ? kernel::SurfaceFeatures::instanced_lights : 0);
        const auto serves = [&](uint32_t features) { return (needed & ~features) == 0; };
        object.surface_kernel = std::ranges::find_if(kernel::surface_kernels, serves) - kernel::surface_kernels;
        object.shading_class = class_of[object.material];
        if (materials.materials[object.material].scatters) in_use |= 1U << object.surface_kernel;
    }
    // Black lamps are not worth a kernel's pass over all the paths.
    for (kernel::ObjectRecord& object : objects) {
        if (const uint32_t able = in_use >> object.surface_kernel; able != 0)
            object.surface_kernel += std::countr_zero(able);
        in_use |= 1U << object.surface_kernel;
    }
    return in_use;
}

void upload_meshes(kernel::SceneView& view, const GeometryData& geometry, const Upload& upload) {
    view.triangles = put(geometry.triangles, upload);
    view.vertices = put(geometry.vertices, upload);
    view.colors = put(geometry.colors, upload);
    view.bead_colors = put(geometry.bead_colors, upload);
    view.extra_uvs = put(geometry.extra_uvs, upload);
}

void upload_materials(kernel::SceneView& view, const MaterialData& materials,
                      std::span<const kernel::TextureStep> steps, const Upload& upload) {
    view.materials = put(materials.materials, upload);
    view.lobes = put(materials.lobes, upload);
    view.albedo_tables = put(materials.albedo_tables, upload);
    view.texture_steps = put(steps, upload);
    view.texture_slots = put(materials.texture_slots, upload);
    view.srgb_bytes = put(srgb_bytes(), upload);
    view.media = put(materials.media, upload);
    view.has_media = !materials.media.empty();
}

void upload_glass(kernel::SceneView& view, const GlassData& glass, const Upload& upload) {
    view.solids = put(glass.solids, upload);
    view.first_solid = glass.first_solid;
    view.flat_glass = glass.flat_glass;
    view.has_interiors = view.has_media || !glass.solids.empty();
}

void upload_environment(kernel::SceneView& view, const EnvironmentData& environment, const Upload& upload) {
    view.environment.texels = put(environment.texels, upload);
    view.environment.rows = put(environment.rows, upload);
    view.environment.columns = put(environment.columns, upload);
    view.environment.size = environment.size;
}

void upload_lights(kernel::SceneView& view, const LightData& lights, const Upload& upload) {
    view.lights = put(lights.lights, upload);
    view.light_tree = put(lights.tree, upload);
    view.shared_triangles = put(lights.shared_triangles, upload);
    view.shared_trees = put(lights.shared_trees, upload);
    view.spot_warps = put(lights.spot_warps, upload);
    view.emitter_shares = put(lights.emitter_shares, upload);
    view.distant_chances = put(lights.distant_chances, upload);
    view.distant_count = lights.distant_count;
    view.tree_chance = lights.tree_chance;
    view.samples_lights = !lights.distant_chances.empty();
    view.environment.to_world = lights.environment_to_world;
    view.environment.strength = lights.environment_strength;
}

std::span<const std::byte> texel_bytes(const Image& image) {
    return std::visit([](const auto& raster) { return std::as_bytes(std::span(raster.pixels)); }, image);
}

std::vector<kernel::TextureStep> steps_reading(const MaterialData& materials, std::span<const void* const> texels) {
    std::vector<kernel::TextureStep> steps = materials.texture_steps;
    for (kernel::TextureStep& step : steps) step.texels = step.image == none ? nullptr : texels[step.image];
    return steps;
}

BorrowedView::BorrowedView(const SceneData& data)
    : view_{.objects = data.geometry.objects.data(),
            .positions = data.geometry.positions.data(),
            .object_flags = data.geometry.object_flags} {
    const Upload borrow = [](std::span<const std::byte> bytes) { return bytes.data(); };
    std::vector<const void*> texels;
    texels.reserve(data.materials.images.size());
    for (const Image& image : data.materials.images) texels.push_back(texel_bytes(image).data());
    steps_ = steps_reading(data.materials, texels);
    upload_meshes(view_, data.geometry, borrow);
    upload_materials(view_, data.materials, steps_, borrow);
    upload_glass(view_, data.glass, borrow);
    upload_environment(view_, data.lights.environment, borrow);
    upload_lights(view_, data.lights, borrow);
}

}  // namespace tintype
