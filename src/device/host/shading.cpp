#include "device/host/shading.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <span>

#include "device/device.h"
#include "device/host/draws.h"
#include "device/host/tuning.h"

// A core that shades one path from start to end spends most of its time waiting: for the triangle, its corners, their
// texels, and for branches that it could not predict. So paths are sorted by material and taken in small groups, a
// step at a time, and each step asks for the memory that the next will read.

namespace tintype {
namespace {

using namespace kernel;

constexpr uint32_t group_size = 32;
static_assert(2 * group_size <= Draws::capacity);

struct DrawnNumbers {
    const Draws& draws;
    uint32_t first;

    vec4 for_light() const { return draws[first]; }
    vec4 for_scattering() const { return draws[first + 1]; }
};

/// Null for a sphere and for the floor.
const glm::uvec3* corners_at(const SceneView& scene, const Hit& hit) {
    const ObjectRecord& object = scene.objects[hit.object];
    return object.is(ObjectFlags::sphere | ObjectFlags::plane) ? nullptr
                                                               : scene.triangles + object.first_triangle + hit.triangle;
}

void prefetch_vertices(const SceneView& scene, const Hit& hit) {
    const glm::uvec3* corners = corners_at(scene, hit);
    if (corners == nullptr) return;
    const ObjectRecord& object = scene.objects[hit.object];
    for (int i = 0; i < 3; ++i) {
        prefetch(scene.vertices + object.first_vertex + (*corners)[i]);
        prefetch(scene.positions + object.first_position + (*corners)[i]);
    }
}

/// Covers the usual texture, which starts with an image of bytes that repeats over the first UV set.
void prefetch_texels(const SceneView& scene, const TexturePoint& point) {
    const MaterialRecord& material = scene.materials[point.object->material];
    for (const TextureSlot& slot : std::span(scene.texture_slots + material.first_slot, material.slot_count)) {
        const TextureStep& step = scene.texture_steps[slot.texture];
        if (step.kind != TextureStep::Kind::image || step.format != TexelFormat::byte) continue;
        const vec2 uv = step.uv_transform * vec3(point.uv, 1);
        const vec2 folded(fold_coordinate(uv.x, Wrap::repeat), fold_coordinate(uv.y, Wrap::repeat));
        const glm::ivec2 first(folded * vec2(step.size) - 0.5f);
        const uint32_t* row = static_cast<const uint32_t*>(step.texels) + static_cast<size_t>(first.y) * step.size.x;
        prefetch(row + first.x);
        if (first.y + 1 < step.size.y) prefetch(row + step.size.x + first.x);
    }
}

TT_TUNED Surface find_surface(const LaunchParams& params, const Pool& pool, uint32_t index) {
    return surface_met(params.scene, pool, pool.current.rays[index], index, params.repair_normals);
}

/// Inlining all of it keeps its records in registers.
template <class Stage>
TT_TUNED void shade_one(const Stage& stage, uint32_t index, const Surface& surface, DrawnNumbers numbers) {
    PathVertex vertex{stage.params, stage.pool, index};
    stage.shade(vertex, surface, numbers);
}

void shade_group(const auto& stage, std::span<const uint16_t> group, Draws& draws) {
    const auto& [params, pool] = stage;
    for (const uint32_t index : group) {
        prefetch_vertices(params.scene, pool.hits[index]);
        const Path& path = pool.current.paths[index];
        const Sampler sampler = params.sampler_for(path.slot);
        draws.ask(sampler, light_block(path.segments));
        draws.ask(sampler, scatter_block(path.segments));
    }
    draws.draw();

    std::array<Surface, group_size> surfaces;
    for (uint32_t i = 0; i < group.size(); ++i) {
        new (&surfaces[i]) Surface(find_surface(params, pool, group[i]));  // in place: a copy would stall
        prefetch_texels(params.scene, surfaces[i].point);
    }
    for (uint32_t i = 0; i < group.size(); ++i) shade_one(stage, group[i], surfaces[i], {draws, 2 * i});
}

}  // namespace

template <uint32_t index>
void run_on_host(const ShadeSurfaces<index>& stage, uint32_t count) {
    const auto& [params, pool] = stage;
    // The paths of other stages are counted after the last class, which takes no branch.
    std::array<uint8_t, host_queue_capacity> keys;
    std::array<uint16_t, shading_classes + 1> starts{};
    for (uint32_t i = 0; i < count; ++i) ++starts[keys[i] = std::min(stage.key(i), shading_classes)];
    const uint32_t own = count - starts.back();
    if (own == 0) return;
    std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), uint16_t{0});
    std::array<uint16_t, host_queue_capacity> order;
    for (uint32_t i = 0; i < count; ++i) order[starts[keys[i]]++] = static_cast<uint16_t>(i);
    for (uint32_t i = 0; i < own; ++i) prefetch(corners_at(params.scene, pool.hits[order[i]]));

    Draws draws(params.sampler_for(0));
    for (uint32_t first = 0; first < own; first += group_size) {
        shade_group(stage, std::span(order).subspan(first, std::min(group_size, own - first)), draws);
    }
}

template void run_on_host(const ShadeSurfaces<0>&, uint32_t);
template void run_on_host(const ShadeSurfaces<1>&, uint32_t);
template void run_on_host(const ShadeSurfaces<2>&, uint32_t);

}  // namespace tintype
