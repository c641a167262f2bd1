#include "render/compile/scene_data.h"

#include <fmt/core.h>
#include <tbb/parallel_invoke.h>

#include <array>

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

const std::array<float, 256>& srgb_bytes() {
    static const std::array<float, 256> table = [] {
        std::array<float, 256> values{};
        for (size_t i = 0; i < values.size(); ++i) values[i] = srgb_to_linear(static_cast<float>(i) / 255);
        return values;
    }();
    return table;
}

kernel::SceneView make_view(const SceneData& data, const Upload& upload, std::vector<kernel::ImageRecord>& images) {
    const auto put = [&](const auto& items) {
        return static_cast<decltype(items.data())>(upload(std::as_bytes(std::span(items))));
    };
    const GeometryData& geometry = data.geometry;
    const MaterialData& materials = data.materials;
    const LightData& lights = data.lights;
    const EnvironmentData& environment = lights.environment;
    for (const Image* image : materials.images) {
        images.push_back(std::visit(
            [&](const auto& raster) { return kernel::ImageRecord{put(raster.pixels), raster.size}; }, *image));
    }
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
            .texture_steps = put(materials.texture_steps),
            .images = put(images),
            .srgb_bytes = put(srgb_bytes()),
            .media = put(materials.media),
            .lights = put(lights.lights),
            .light_chances = put(lights.chances),
            .light_count = lights.chances.empty() ? 0 : static_cast<uint32_t>(lights.lights.size()),
            .sun_count = lights.sun_count,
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
    data.lights = compile_lights(scene, data, bounds.radius());
    return data;
}

kernel::SceneView upload_scene(const SceneData& data, const Upload& upload) {
    std::vector<kernel::ImageRecord> images;
    return make_view(data, upload, images);
}

BorrowedView::BorrowedView(const SceneData& data)
    : view_(make_view(data, [](std::span<const std::byte> bytes) { return bytes.data(); }, images_)) {}

}  // namespace tintype
