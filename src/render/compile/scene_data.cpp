#include "render/compile/scene_data.h"

#include <fmt/core.h>
#include <tbb/parallel_invoke.h>

#include <array>
#include <map>

#include "core/error.h"
#include "render/compile/geometry.h"
#include "render/compile/lights.h"
#include "render/compile/materials.h"
#include "scene/measure.h"

namespace tintype {
namespace {

/// Floats are densest near zero, so a scene that lies away from it is moved there. Others keep their exact numbers.
glm::dvec3 choose_origin(const Bounds& bounds) {
    constexpr double largest_radius = 1e11;  // intersection cubes lengths
    if (!(bounds.radius() <= largest_radius)) {
        throw Error({"",
                     fmt::format("the scene is {:.3g} units across, and the limit is {:g}", 2 * bounds.radius(),
                                 2 * largest_radius),
                     "scale it down, or remove the stray object"});
    }
    return glm::length(bounds.center()) > 2 * bounds.radius() ? bounds.center() : glm::dvec3(0);
}

/// Materials of the same build share a class, and classes are numbered so that similar builds are neighbours.
void classify_objects(SceneData& data) {
    const auto build_of = [&](const kernel::MaterialRecord& material) {
        std::vector<uint32_t> build{material.lobe_count};
        for (const kernel::LobeRecord& lobe :
             std::span(data.materials.lobes).subspan(material.first_lobe, material.lobe_count)) {
            build.insert(build.end(),
                         {static_cast<uint32_t>(lobe.header.model.kind), lobe.header.table == none ? 0U : 1U});
        }
        build.push_back(material.slot_count);
        return build;
    };
    std::map<std::vector<uint32_t>, uint8_t> classes;
    for (const kernel::MaterialRecord& material : data.materials.materials) classes[build_of(material)];
    size_t rank = 0;
    for (auto& entry : classes)
        entry.second = static_cast<uint8_t>(1 + rank++ * (kernel::shading_classes - 1) / classes.size());
    for (kernel::ObjectRecord& object : data.geometry.objects) {
        object.shading_class = classes[build_of(data.materials.materials[object.material])];
    }
}

const std::array<float, 256>& srgb_bytes() {
    static const std::array<float, 256> table = [] {
        std::array<float, 256> values{};
        for (size_t i = 0; i < values.size(); ++i) values[i] = srgb_to_linear(static_cast<float>(i) / 255);
        return values;
    }();
    return table;
}

kernel::SceneView make_view(const SceneData& data, const Upload& upload, std::vector<kernel::TextureStep>& steps) {
    const auto put = [&](const auto& items) {
        return static_cast<decltype(items.data())>(upload(std::as_bytes(std::span(items))));
    };
    const GeometryData& geometry = data.geometry;
    const MaterialData& materials = data.materials;
    const LightData& lights = data.lights;
    const EnvironmentData& environment = lights.environment;
    std::vector<const void*> images;
    images.reserve(materials.images.size());
    for (const Image* image : materials.images) {
        images.push_back(std::visit([&](const auto& raster) -> const void* { return put(raster.pixels); }, *image));
    }
    steps = materials.texture_steps;
    for (kernel::TextureStep& step : steps) step.texels = step.image == none ? nullptr : images[step.image];
    return {.nodes = put(geometry.nodes),
            .primitives = put(geometry.set.primitives),
            .objects = put(geometry.objects),
            .triangles = put(geometry.triangles),
            .vertices = put(geometry.vertices),
            .colors = put(geometry.colors),
            .extra_uvs = put(geometry.extra_uvs),
            .materials = put(materials.materials),
            .lobes = put(materials.lobes),
            .albedo_tables = put(materials.albedo_tables),
            .texture_steps = put(steps),
            .texture_slots = put(materials.texture_slots),
            .srgb_bytes = put(srgb_bytes()),
            .media = put(materials.media),
            .lights = put(lights.lights),
            .light_tree = put(lights.tree),
            .distant_chances = put(lights.distant_chances),
            .distant_count = lights.distant_count,
            .sun_count = lights.sun_count,
            .tree_chance = lights.tree_chance,
            .samples_lights = !lights.distant_chances.empty(),
            .environment = {.texels = put(environment.texels),
                            .rows = put(environment.rows),
                            .columns = put(environment.columns),
                            .size = environment.size,
                            .to_world = environment.to_world,
                            .light = lights.environment_light},
            .primitive_flags = geometry.primitive_flags,
            .has_media = !materials.media.empty()};
}

}  // namespace

SceneData compile_scene(const Scene& scene) {
    const Bounds bounds = bounds_of(scene);
    SceneData data{.origin = choose_origin(bounds)};
    tbb::parallel_invoke([&] { data.materials = compile_materials(scene); },
                         [&] { data.geometry = compile_geometry(scene, data.origin); });
    classify_objects(data);
    data.lights = compile_lights(scene, data, bounds.radius());
    return data;
}

kernel::SceneView upload_scene(const SceneData& data, const Upload& upload) {
    std::vector<kernel::TextureStep> steps;
    return make_view(data, upload, steps);
}

BorrowedView::BorrowedView(const SceneData& data)
    : view_(make_view(data, [](std::span<const std::byte> bytes) { return bytes.data(); }, steps_)) {}

}  // namespace tintype
