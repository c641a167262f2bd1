#include "render/memory_use.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.h"
#include "core/platform/memory.h"
#include "core/text.h"
#include "render/compile/geometry.h"
#include "render/compile/lights.h"
#include "render/pool_sizes.h"

namespace tintype {
namespace {

template <class... Arrays>
uint64_t bytes_of(const Arrays&... arrays) {
    return (std::span(arrays).size_bytes() + ...);
}

std::string remedy_for(const MemoryUse& use) {
    const uint64_t largest = std::max({use.geometry, use.textures + use.lights, use.film});
    return largest == use.film       ? "lower --resolution"
           : largest == use.geometry ? "use instances or fewer triangles"
                                     : "use smaller textures";
}

}  // namespace

std::string list_figures(const MemoryUse& use) {
    return fmt::format("{} (geometry {}, textures {}, lights {}, film {}, paths {})", format_bytes(use.total()),
                       format_bytes(use.geometry), format_bytes(use.textures), format_bytes(use.lights),
                       format_bytes(use.film), format_bytes(use.paths));
}

MemoryUse estimate_memory(const Scene& scene, glm::ivec2 resolution, const FilmLayers& layers) {
    constexpr uint64_t bytes_per_leaf = 70;  // a primitive, its copies from spatial splits and its share of the nodes
    const auto placed_bytes = [](const Mesh& mesh) {
        return mesh.triangles.size() * bytes_per_leaf + mesh.positions.size() * sizeof(kernel::Aligned4);
    };
    MemoryUse use{.film = static_cast<uint64_t>(resolution.x) * resolution.y * layers.bytes_per_pixel(),
                  .paths = gpu_pool_sizes(1 << 20, 0, 0).bytes()};
    const std::vector<bool> instanced = choose_instanced_meshes(scene);
    for (size_t i = 0; i < scene.meshes.size(); ++i) {
        const Mesh& mesh = scene.meshes[i];
        if (mesh.is_cloud()) {
            use.geometry += mesh.colors.size() * sizeof(uint32_t) + 2 * bytes_of(mesh.uvs[0]) +
                            bytes_of(mesh.uvs[1], mesh.uvs[2], mesh.uvs[3]) +
                            mesh.radii.size() * (sizeof(kernel::Aligned4) + bytes_per_leaf / kernel::beads_per_bunch);
            continue;
        }
        use.geometry += bytes_of(mesh.triangles, mesh.colors, mesh.uvs[1], mesh.uvs[2], mesh.uvs[3]) +
                        mesh.positions.size() * sizeof(kernel::Vertex) + (instanced[i] ? placed_bytes(mesh) : 0);
    }
    uint64_t emitters = 0, of_instances = 0, if_shared = 0;
    std::vector<bool> counted(scene.meshes.size());
    for (const Object& object : scene.objects) {
        const uint64_t primitives = object.mesh == unit_sphere ? 1 : scene.meshes[object.mesh].primitive_count();
        const bool copied = object.mesh != unit_sphere && !instanced[object.mesh];
        use.geometry +=
            sizeof(kernel::ObjectRecord) + (copied ? placed_bytes(scene.meshes[object.mesh]) : bytes_per_leaf);
        if (scene.materials[object.material].emission.is_zero()) continue;
        if (copied || object.mesh == unit_sphere) {
            emitters += primitives;
        } else {
            of_instances += primitives;
            if_shared += 1 + (counted[object.mesh] ? 0 : primitives);
            counted[object.mesh] = true;
        }
    }
    emitters += of_instances > max_unshared_lights ? if_shared : of_instances;
    use.lights = std::min<uint64_t>(emitters, max_sampled_lights) *
                 (sizeof(kernel::LightRecord) + 2 * sizeof(kernel::LightNode));
    for (const Image& image : scene.images) use.textures += pixel_bytes(image);
    if (scene.environment) use.lights += scene.environment->image.pixels.size() * (sizeof(glm::vec4) + sizeof(float));
    return use;
}

void require_host_memory(MemoryUse needed) {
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

Error with_figures(const OutOfGpuMemory& refusal, const MemoryUse& needed) {
    return Error({"", fmt::format("the render needs about {} but {}", list_figures(needed), refusal.problem().cause),
                  fmt::format("{}, {}", remedy_for(needed), refusal.problem().fix)});
}

}  // namespace tintype
