#include "device/host/shading.h"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <span>

#include "device/device.h"
#include "device/host/draws.h"
#include "device/host/guides.h"
#include "device/host/light_samples.h"
#include "device/host/tuning.h"

// A core that shades one path from start to end spends most of its time waiting: for the triangle, its corners, their
// texels, and for branches that it could not predict. So paths are sorted by material and taken in small groups, a
// step at a time, and each step asks for the memory that the next will read.

namespace tintype {
namespace {

using namespace kernel;

static_assert(2 * group_size <= Draws::capacity);

/// Null unless the hit is on a triangle.
const glm::uvec3* corners_at(const SceneView& scene, const Hit& hit) {
    const ObjectRecord& object = scene.objects[hit.object];
    return object.has_triangles() ? scene.triangles + object.first_triangle + hit.triangle : nullptr;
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

/// Some paths on their way through the steps of ShadeSurfaces::operator().
template <class Stage>
class Group {
public:
    explicit Group(const Stage& stage) : stage_(stage) {}

    void shade(std::span<const uint16_t> paths) {
        draw_numbers(paths);
        find_surfaces(paths);
        arrive(paths);
        lights_.take(params_.scene);
        guides_.find_cells(count_);
        guides_.choose_meridians(count_);
        visit_lobes();
        guides_.find_densities(count_);
        send_rays();
    }

private:
    /// A path that scatters. Its members are made in place, since a copy would stall.
    struct Vertex {
        uint32_t index;  // in the pool
        uint32_t place;  // among the paths of the group
        uint32_t light;  // the number of its sample, or `none`
        float bend;
        LightFocus focus;
        ShadingView view;
        ChosenMaterial chosen;
        UnguidedScattering scattering;
        TextureValues textures;
    };

    union Room {
        Room() {}
        Vertex vertex;
    };

    LightSample light_of(const Vertex& own) const { return own.light != none ? lights_[own.light] : LightSample{}; }

    TT_TUNED void draw_numbers(std::span<const uint16_t> paths) {
        for (const uint32_t index : paths) {
            prefetch_vertices(params_.scene, pool_.hits[index]);
            const Path& path = pool_.current.paths[index];
            const Sampler sampler = params_.sampler_for(path.slot);
            draws_.ask(sampler, light_block(path.segments));
            draws_.ask(sampler, scatter_block(path.segments));
        }
        draws_.draw();
    }

    TT_TUNED void find_surfaces(std::span<const uint16_t> paths) {
        for (uint32_t i = 0; i < paths.size(); ++i) {
            new (&surfaces_[i]) Surface(stage_.surface_of(paths[i]));
            prefetch_texels(params_.scene, surfaces_[i].point);
        }
    }

    /// Keeps the paths that scatter, and asks for their lights and their guides.
    TT_TUNED void arrive(std::span<const uint16_t> paths) {
        count_ = 0;
        for (uint32_t place = 0; place < paths.size(); ++place) {
            const Surface& surface = surfaces_[place];
            PathVertex vertex{params_, pool_, paths[place]};
            float outside_ior = 1;
            if (!stage_.arrive(vertex, surface, outside_ior)) continue;

            Vertex& own = rooms_[count_].vertex;
            vec4 u = draws_[2 * place];
            own.index = paths[place];
            own.place = place;
            own.bend = stage_.prepare_lift(vertex, surface);
            own.view = {-vertex.ray.direction, params_.repair_normals, -1, outside_ior};
            own.chosen = choose_material<Stage::features>(params_.scene, surface, own.view, u.w);
            const MaterialRecord& material = *own.chosen.record;
            if (Stage::disperses(material)) {
                own.view.channel = vertex.keep_one_channel(vertex.draw(dispersion_block).x);
                pool_.current.paths[own.index] = vertex.path;
            }
            new (&own.textures) TextureValues(params_.scene, material, surface.point);
            own.focus = stage_.light_focus_at(surface, own.view, material, own.textures);
            own.light =
                stage_.samples_light(material, vertex.path) ? lights_.ask(surface.position, own.focus, vec3(u)) : none;
            guides_.ask(count_++, guiding_field_of(params_, vertex.path, draws_.sample(2 * place)), surface.position,
                        vertex.normal_seen(surface), draws_[2 * place + 1].y);
        }
    }

    TT_TUNED void visit_lobes() {
        for (uint32_t i = 0; i < count_; ++i) {
            Vertex& own = rooms_[i].vertex;
            LightSample light = light_of(own);
            Bsdf<Stage::features> bsdf{params_.scene, surfaces_[own.place], own.view, own.chosen, own.textures};
            new (&own.scattering) UnguidedScattering(bsdf.visit_lobes(
                light.to_light, light.pdf, vec3(draws_[2 * own.place + 1]),
                stage_.caustic_share_of(light, pool_.current.paths[own.index]), [&] { return guides_.meridian(i); }));
            guides_.aim(i, light.to_light, own.scattering.sample.to_light);
        }
    }

    TT_TUNED void send_rays() const {
        for (uint32_t i = 0; i < count_; ++i) {
            const Vertex& own = rooms_[i].vertex;
            PathVertex vertex{params_, pool_, own.index};
            LightSample light = light_of(own);
            Guides::Densities guided = guides_.densities(i);
            vec4 v = draws_[2 * own.place + 1];
            stage_.send_rays(vertex, surfaces_[own.place], {own.bend, own.focus, guides_.roulette(i), {v.z, v.w}},
                             light, own.scattering.guided_by(guided.share, guided.pdf, light.pdf));
        }
    }

    const Stage& stage_;
    const LaunchParams& params_ = stage_.params;
    const Pool& pool_ = stage_.pool;

    Draws draws_{params_.sampler_for(0)};
    std::array<Surface, group_size> surfaces_;
    uint32_t count_ = 0;  // of vertices
    std::array<Room, group_size> rooms_;
    LightSamples lights_;
    Guides guides_;
};

}  // namespace

template <uint32_t index>
void run_on_host(const ShadeSurfaces<index>& stage, uint32_t count) {
    const auto& [params, pool] = stage;
    std::array<uint8_t, host_queue_capacity> keys;
    std::array<uint16_t, host_queue_capacity> unsorted, order;
    uint32_t own = 0, classes = 0;
    for (uint32_t i = 0; i < count; ++i) {
        const uint32_t key = stage.key(i), is_own = key != none ? 1 : 0;
        keys[own] = static_cast<uint8_t>(key);
        unsorted[own] = static_cast<uint16_t>(i);
        classes |= is_own << key % shading_classes;
        own += is_own;
    }
    if (own == 0) return;
    if (std::has_single_bit(classes)) {
        std::copy_n(unsorted.begin(), own, order.begin());
    } else {
        std::array<uint16_t, shading_classes> starts{};
        for (uint32_t i = 0; i < own; ++i) ++starts[keys[i]];
        std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), uint16_t{0});
        for (uint32_t i = 0; i < own; ++i) order[starts[keys[i]]++] = unsorted[i];
    }
    for (uint32_t i = 0; i < own; ++i) prefetch(corners_at(params.scene, pool.hits[order[i]]));

    Group group(stage);
    for (uint32_t first = 0; first < own; first += group_size)
        group.shade(std::span(order).subspan(first, std::min(group_size, own - first)));
}

template void run_on_host(const ShadeSurfaces<0>&, uint32_t);
template void run_on_host(const ShadeSurfaces<1>&, uint32_t);
template void run_on_host(const ShadeSurfaces<2>&, uint32_t);

}  // namespace tintype
