#include "render/cpu/shading.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <span>

#include "render/cpu/draws.h"
#include "render/cpu/tuning.h"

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

/// Null for a sphere.
const glm::uvec3* corners_at(const SceneView& scene, const Hit& hit) {
    const Primitive& primitive = scene.primitives[hit.primitive];
    if ((primitive.flags & Primitive::sphere) != 0) return nullptr;
    return scene.triangles + scene.objects[hit.object].first_triangle + primitive.index;
}

void prefetch_vertices(const SceneView& scene, const Hit& hit) {
    const glm::uvec3* corners = corners_at(scene, hit);
    if (corners == nullptr) return;
    const Vertex* vertices = scene.vertices + scene.objects[hit.object].first_vertex;
    for (int i = 0; i < 3; ++i) prefetch(vertices + (*corners)[i]);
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

TT_TUNED_FOR("fma") Surface find_surface(const Job& job, const Pool& pool, uint32_t index) {
    return surface_at(job.scene, pool.current.rays[index], pool.hits[index], job.repair_normals);
}

/// Inlining all of it keeps its records in registers. That takes long to compile, so media go without.
TT_TUNED_FOR("fma")
void shade_one(const ShadePaths<false>& stage, uint32_t index, const Surface& surface, DrawnNumbers numbers) {
    PathVertex<false>(stage.job, stage.pool, index).shade(surface, numbers);
}

void shade_one(const ShadePaths<true>& stage, uint32_t index, const Surface& surface, DrawnNumbers numbers) {
    PathVertex<true>(stage.job, stage.pool, index).shade(surface, numbers);
}

template <bool has_media>
void shade_group(const ShadePaths<has_media>& stage, std::span<const uint16_t> group, Draws& draws) {
    const auto& [job, pool] = stage;
    for (const uint32_t index : group) {
        prefetch_vertices(job.scene, pool.hits[index]);
        const Path& path = pool.current.paths[index];
        const Sampler sampler = job.sampler_for(path.slot);
        draws.ask(sampler, light_block(path.segments));
        draws.ask(sampler, scatter_block(path.segments));
    }
    draws.draw();

    std::array<Surface, group_size> surfaces;
    for (uint32_t i = 0; i < group.size(); ++i) {
        new (&surfaces[i]) Surface(find_surface(job, pool, group[i]));  // in place: a copy would stall
        prefetch_texels(job.scene, surfaces[i].point);
    }
    for (uint32_t i = 0; i < group.size(); ++i) shade_one(stage, group[i], surfaces[i], {draws, 2 * i});
}

template <bool has_media>
void shade_sorted(const ShadePaths<has_media>& stage) {
    const auto& [job, pool] = stage;
    const uint32_t count = pool.counters->paths;
    std::array<uint8_t, cpu_pool_capacity> keys;
    std::array<uint16_t, shading_classes> starts{};
    for (uint32_t i = 0; i < count; ++i) {
        keys[i] = static_cast<uint8_t>(stage.key(i));
        ++starts[keys[i]];
        if (pool.hits[i].found()) prefetch(corners_at(job.scene, pool.hits[i]));
    }
    const uint32_t misses = starts[0];
    std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), uint16_t{0});
    std::array<uint16_t, cpu_pool_capacity> order;
    for (uint32_t i = 0; i < count; ++i) order[starts[keys[i]]++] = static_cast<uint16_t>(i);

    for (uint32_t i = 0; i < misses; ++i) PathVertex<has_media>(job, pool, order[i]).shade_miss();
    Draws draws(job.sampler_for(0));
    for (uint32_t first = misses; first < count; first += group_size) {
        shade_group(stage, std::span(order).subspan(first, std::min(group_size, count - first)), draws);
    }
}

}  // namespace

void shade_pool(const ShadePaths<false>& stage) { shade_sorted(stage); }
void shade_pool(const ShadePaths<true>& stage) { shade_sorted(stage); }

}  // namespace tintype
