#pragma once

#include "kernel/materials/bsdf.h"
#include "kernel/stages/path_vertex.h"

namespace tintype::kernel {

/// The random numbers of a vertex on a surface. A GPU draws each block when it is needed; the CPU has drawn them
/// already.
struct NumbersOnDemand {
    const PathVertex& vertex;

    TT_INLINE vec4 for_light() const { return vertex.draw(light_block(vertex.path.segments)); }
    TT_INLINE vec4 for_scattering() const { return vertex.draw(scatter_block(vertex.path.segments)); }
};

/// Takes the paths that have hit an object of one of the `surface_kernels` to the start of their next ray: it gathers
/// the light emitted there, sends a shadow ray to a sampled light, and scatters.
template <uint32_t kernel>
struct ShadeSurfaces {
    static constexpr uint32_t features = surface_kernels[kernel];
    static constexpr bool has_tangents = (features & SurfaceFeatures::tangents) != 0;

    LaunchParams params;
    Pool pool;

    /// `none` for a path that is another stage's. Those with the same key, which is below `shading_classes`, are best
    /// shaded together.
    TT_INLINE uint32_t key(uint32_t index) const {
        const Hit& hit = pool.hits[index];
        if (!hit.found()) return none;
        const ObjectRecord& object = params.scene.objects[hit.object];
        return object.surface_kernel == kernel ? object.shading_class : none;
    }

    TT_INLINE Surface surface_of(uint32_t index) const {
        return surface_at(params.scene, pool.current.rays[index], pool.hits[index], params.repair_normals,
                          has_tangents);
    }

    TT_INLINE void operator()(uint32_t index) const {
        PathVertex vertex{params, pool, index};
        shade(vertex, surface_of(index), NumbersOnDemand{vertex});
    }

    template <class Numbers>
    TT_INLINE void shade(PathVertex& vertex, const Surface& surface, const Numbers& numbers) const {
        const MaterialRecord& material = params.scene.materials[surface.point.object->material];
        const bool from_front = glm::dot(vertex.ray.direction, surface.normal) <= 0;
        if (from_front || material.emits_both_sides) gather_emission(vertex, surface, material);
        if (material.boundary_only) {
            vertex.path.travelled += glm::distance(vertex.ray.origin, surface.position);
            vertex.go_on(Ray{.origin = departure_point(surface, !from_front),
                             .direction = vertex.ray.direction,
                             .from_camera = vertex.ray.from_camera},
                         media_after(vertex.media(), *surface.point.object, from_front, !from_front));
        } else if (params.allows(vertex.path.bounces + 1U) || material.free_panes) {
            scatter(vertex, surface, numbers);
        }
    }

private:
    static constexpr uint32_t lights =
        (features & SurfaceFeatures::instanced_lights) != 0 ? ~0U : ~Lights::bits<InstanceLight>;

    TT_INLINE void gather_emission(const PathVertex& vertex, const Surface& surface,
                                   const MaterialRecord& material) const {
        const Path& path = vertex.path;
        if (is_black(material.emission.factor) || (material.unlit && path.diffused != 0)) return;
        Emission emission{glm::max(eval_textured(params.scene, material.emission, surface.point), vec3(0))};
        if (path.scatter_pdf > 0) {
            const LightFocus focus{static_cast<CoarseDirection>(path.focus_axis), path.focus_level};
            const Receiver receiver = receiver_at(vertex.ray.origin - path.travelled * vertex.ray.direction, focus);
            emission.pdf = pdf_emitter<lights>(params.scene, surface, receiver);
        }
        params.deposit(path.slot, path.throughput * weigh_emission(emission, path.scatter_pdf));
    }

    template <class Numbers>
    TT_INLINE void scatter(PathVertex& vertex, const Surface& surface, const Numbers& numbers) const {
        const SceneView& scene = params.scene;
        Path& path = vertex.path;
        const vec4 u = numbers.for_light();
        ShadingView view{-vertex.ray.direction, params.repair_normals, -1};
        const ChosenMaterial chosen = choose_material<features>(scene, surface, view, u.w);
        if ((features & SurfaceFeatures::dispersion) != 0 && chosen.record->disperses)
            view.channel = keep_one_channel(vertex);
        const TextureValues textures(scene, *chosen.record, surface.point);

        const LightFocus focus = light_focus_at(surface, view, *chosen.record, textures);
        LightSample light;
        if (chosen.record->spreads && params.allows(path.bounces + 1U)) {
            light = sample_lights<lights>(scene, receiver_at(surface.position, focus), vec3(u));
        }

        const vec4 v = numbers.for_scattering();
        auto [lit, lit_from_behind, sample] =
            Bsdf<features>{scene, surface, view, chosen, textures}.scatter(light.to_light, light.pdf, vec3(v));
        if (!is_black(lit)) {
            const Departure departure = depart(vertex, surface, light.to_light, lit_from_behind, true);
            vertex.send_shadow_ray(departure.origin, light, lit, departure.media);
        }

        if (is_black(sample.weight)) return;
        if (sample.straight) sample.to_light = vertex.ray.direction;
        const bool is_free = sample.straight && scene.materials[surface.point.object->material].free_panes;
        if (!is_free && !params.allows(++path.bounces)) return;
        const Departure departure = depart(vertex, surface, sample.to_light, sample.transmitted, sample.pdf > 0);
        vertex.bounce(departure.origin, departure.media, sample, focus, v.w, false);
    }

    struct Departure {
        vec3 origin;
        MediumStack media;
    };

    /// With repair, a reflection starts on the viewer's side even if it dips below a facet, so it cannot leak.
    TT_INLINE Departure depart(const PathVertex& vertex, const Surface& surface, vec3 direction, bool transmitted,
                               bool diffused) const {
        const bool from_front = glm::dot(vertex.ray.direction, surface.normal) <= 0;
        const bool to_front =
            params.repair_normals ? from_front != transmitted : glm::dot(direction, surface.normal) > 0;
        const MediumStack media = vertex.media();
        vec3 origin = departure_point(surface, to_front);
        // A lifted ray may start beyond a surface close by, which must not be a glass's other face or a medium's end.
        if (params.repair_normals && diffused && !transmitted && media.current() == none) {
            origin += terminator_lift(surface, to_front, direction);
        }
        return {origin,
                params.scene.has_media ? media_after(media, *surface.point.object, from_front, to_front) : media};
    }

    /// A smooth metal wants the lights near its mirror direction; anything else, those above its surface.
    TT_INLINE LightFocus light_focus_at(const Surface& surface, const ShadingView& view, const MaterialRecord& material,
                                        const TextureValues& textures) const {
        if (material.transmits) return {pack_coarsely(vec3(0))};
        const vec3 normal = sees_front(surface, view) ? surface.smooth_normal : -surface.smooth_normal;
        const bool may_be_metal = (features & Lobes::bits<ReflectionLobe>) != 0 && !surface.point.object->oriented;
        const float alpha = may_be_metal ? alpha_if_metal(params.scene, material, textures) : 1;
        uint32_t level = 0;
        while (level < LightFocus::narrowest && LightFocus::width(level + 1) >= 1.2f * alpha) ++level;
        return {pack_coarsely(level > 0 ? mirror(view.to_viewer, normal) : normal), level};
    }

    /// Returns the only colour channel that the path carries from now on.
    TT_INLINE static int keep_one_channel(PathVertex& vertex) {
        if (vertex.path.channel == 0) {
            const auto channel = static_cast<uint32_t>(3 * vertex.draw(dispersion_block).x);
            vertex.path.channel = channel + 1;
            vertex.path.throughput *= vec3(channel == 0 ? 3 : 0, channel == 1 ? 3 : 0, channel == 2 ? 3 : 0);
        }
        return static_cast<int>(vertex.path.channel) - 1;
    }
};

}  // namespace tintype::kernel
