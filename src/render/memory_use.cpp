#include "render/memory_use.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.h"
#include "core/memory_limit.h"
#include "core/text.h"
#include "kernel/film_pixel.h"
#include "kernel/stages/state.h"
#include "render/compile/geometry.h"
#include "render/compile/lights.h"

namespace tintype {
namespace {

template <class... Arrays>
uint64_t bytes_of(const Arrays&... arrays) {
    return (std::span(arrays).size_bytes() + ...);
}

uint64_t image_bytes(const Image& image) {
    return std::visit([](const auto& raster) { return bytes_of(raster.pixels); }, image);
}

std::string list_figures(const MemoryUse& use) {
    return fmt::format("{} (geometry {}, textures {}, lights {}, film {}, paths {})", format_bytes(use.total()),
                       format_bytes(use.geometry), format_bytes(use.textures), format_bytes(use.lights),
                       format_bytes(use.film), format_bytes(use.paths));
}

constexpr const char* other_remedies = "close other programs that use the GPU, or use --device cpu";

std::string remedy_for(const MemoryUse& use) {
    const uint64_t largest = std::max({use.geometry, use.textures + use.lights, use.film});
    return largest == use.film       ? "lower --resolution"
           : largest == use.geometry ? "use instances or fewer triangles"
                                     : "use smaller textures";
}

}  // namespace

uint64_t GpuWorkspace::bytes(bool has_media) const {
    uint64_t total = uint64_t{batch_paths} * sizeof(kernel::Aligned4);
    kernel::make_pool(paths_in_flight, has_media, [&](size_t size) -> void* {
        total += size;
        return nullptr;
    });
    return total;
}

GpuWorkspace choose_workspace(uint32_t resident_threads, uint64_t spare_bytes, bool has_media) {
    // Several paths a thread hide the uneven ends of launches; several pools a batch hide the thin end of the batch.
    // Twice as many paths would be a tenth faster on a large card, but take a 1080p render past 1 GiB.
    constexpr uint32_t least = 1 << 16, most = 1 << 20, pools_per_batch = 9;
    uint32_t paths = std::clamp(8 * resident_threads, least, most);
    while (paths > least && GpuWorkspace{paths, paths * pools_per_batch}.bytes(has_media) > spare_bytes / 2) paths /= 2;
    return {paths, paths * pools_per_batch};
}

uint64_t film_bytes_per_pixel(const FilmLayers& layers) {
    return sizeof(kernel::FilmPixel) + (layers.surface ? sizeof(kernel::SurfacePixel) : 0) +
           (layers.variance ? sizeof(kernel::VariancePixel) : 0);
}

MemoryUse memory_of(const SceneData& data) {
    const GeometryData& geometry = data.geometry;
    const MaterialData& materials = data.materials;
    const EnvironmentData& environment = data.lights.environment;
    MemoryUse use{
        .geometry = bytes_of(geometry.set.primitives, geometry.nodes, geometry.objects, geometry.triangles,
                             geometry.vertices, geometry.colors, geometry.extra_uvs),
        .textures = bytes_of(materials.materials, materials.lobes, materials.albedo_tables, materials.texture_steps),
        .lights =
            bytes_of(data.lights.lights, data.lights.tree, environment.texels, environment.rows, environment.columns)};
    for (const Image* image : materials.images) use.textures += image_bytes(*image);
    return use;
}

MemoryUse estimate_memory(const Scene& scene, glm::ivec2 resolution, const FilmLayers& layers) {
    constexpr uint64_t bytes_per_leaf = 70;  // a primitive, its copies from spatial splits and its share of the nodes
    MemoryUse use{.film = static_cast<uint64_t>(resolution.x) * resolution.y * film_bytes_per_pixel(layers),
                  .paths = choose_workspace(1 << 20, ~uint64_t{0}, false).bytes(!scene.media.empty())};
    const std::vector<bool> instanced = choose_instanced_meshes(scene);
    for (size_t i = 0; i < scene.meshes.size(); ++i) {
        const Mesh& mesh = scene.meshes[i];
        use.geometry += bytes_of(mesh.triangles, mesh.colors, mesh.uvs[1], mesh.uvs[2], mesh.uvs[3]) +
                        mesh.positions.size() * sizeof(kernel::Vertex) +
                        (instanced[i] ? mesh.triangles.size() * bytes_per_leaf : 0);
    }
    uint64_t emitters = 0;
    for (const Object& object : scene.objects) {
        const uint64_t primitives = object.mesh == unit_sphere ? 1 : scene.meshes[object.mesh].triangles.size();
        const bool copied = object.mesh != unit_sphere && !instanced[object.mesh];
        use.geometry += sizeof(kernel::ObjectRecord) + (copied ? primitives : 1) * bytes_per_leaf;
        if (!scene.materials[object.material].emission.is_zero()) emitters += primitives;
    }
    use.lights = std::min<uint64_t>(emitters, max_sampled_lights) *
                 (sizeof(kernel::LightRecord) + 2 * sizeof(kernel::LightNode));
    for (const Image& image : scene.images) use.textures += image_bytes(image);
    if (scene.environment) use.lights += scene.environment->image.pixels.size() * (sizeof(glm::vec4) + sizeof(float));
    return use;
}

void require_memory(const MemoryUse& needed, uint64_t available_bytes, const std::string& device_name) {
    if (needed.total() <= available_bytes) return;
    throw Error({"",
                 fmt::format("the render needs {} but {} has {} free", list_figures(needed), device_name,
                             format_bytes(available_bytes)),
                 fmt::format("{}, {}", remedy_for(needed), other_remedies)});
}

void require_host_memory(const Scene& scene) {
    MemoryUse needed = estimate_memory(scene, {0, 0});
    needed.paths = 0;
    const uint64_t limit = memory_limit_bytes();
    if (needed.total() <= limit) return;
    throw Error({"",
                 fmt::format("the scene needs about {} of main memory, and there is {}", list_figures(needed),
                             format_bytes(limit)),
                 remedy_for(needed) + ", or a larger computer"});
}

void require_room_to_save(uint64_t bytes, bool film_is_on_host) {
    const uint64_t film = film_is_on_host ? bytes : 0;
    const uint64_t saving = bytes + bytes * 2 / 3;  // a copy, and its channels and picture as floats
    const uint64_t limit = memory_limit_bytes();
    if (film + saving <= limit) return;
    throw Error(
        {"",
         fmt::format("the image needs {} of main memory (film {}, saving it {}), and there is {}",
                     format_bytes(film + saving), format_bytes(film), format_bytes(saving), format_bytes(limit)),
         "lower --resolution, or gather fewer layers"});
}

OutOfGpuMemory::OutOfGpuMemory(uint64_t wanted_bytes, uint64_t free_bytes)
    : Error({"",
             fmt::format("the GPU has {} free, too little for another {}", format_bytes(free_bytes),
                         format_bytes(wanted_bytes)),
             fmt::format("lower --resolution, {}", other_remedies)}) {}

Error OutOfGpuMemory::in_view_of(const MemoryUse& needed) const {
    return Error({"", fmt::format("the render needs about {} but {}", list_figures(needed), problem().cause),
                  fmt::format("{}, {}", remedy_for(needed), other_remedies)});
}

}  // namespace tintype
