#include "render/explain.h"

#include <algorithm>

#include "kernel/film/color.h"

namespace tintype {
namespace {

using namespace kernel;

/// A path with its seed, number and value, but no vertices yet.
std::optional<LightPath> find_brightest(Wavefront& wavefront, const ResidentScene& scene, LaunchParams params,
                                        uint32_t pixel, std::span<const SampleRange> samples,
                                        const Cancelled& cancelled) {
    const uint32_t most = std::min(wavefront.sizes().largest_batch, 1U << 20);
    std::optional<LightPath> best;
    uint64_t searched = 0;
    for (const SampleRange& range : samples) {
        params.seed = range.seed;
        for (uint32_t first = range.first; first < range.end(); first += params.batch.sample_count) {
            params.batch = {pixel, 1, first, std::min(most, range.end() - first)};
            if (!wavefront.trace_paths(scene, params, cancelled)) return std::nullopt;
            uint32_t sample = first;
            for (const Aligned4 result : wavefront.radiance().download()) {
                if (is_kept(result.value) && (!best || luminance(result.value) > luminance(best->value))) {
                    best = LightPath{.seed = range.seed, .sample = sample, .value = result.value};
                }
                ++sample;
            }
        }
        searched += range.count;
    }
    if (best) best->searched = searched;
    return best;
}

/// `next` is null for the last note.
PathEvent event_at(const PathNote& note, const PathNote* next) {
    if (note.scattered_in_medium) return PathEvent::scattered;
    if (note.object == none) return PathEvent::escaped;
    if (next == nullptr) return PathEvent::ended;
    if (next->ray.direction == note.ray.direction) return PathEvent::passed;
    // By where the next ray starts: with repaired normals a reflection may point below its facet.
    const bool crossed = (glm::dot(next->ray.origin - note.position, note.normal) > 0) ==
                         (glm::dot(note.ray.direction, note.normal) > 0);
    if (next->scatter_pdf > 0) return crossed ? PathEvent::transmitted : PathEvent::reflected;
    return crossed ? PathEvent::refracted : PathEvent::mirrored;
}

ShadowRay shadow_ray_of(const PathNote& note, Wavefront& wavefront, const ResidentScene& scene) {
    const Ray& ray = note.shadow_ray;
    ShadowRay shadow{.source = LightSource::distant, .direction = ray.direction, .light = note.lit};
    if (ray.reach >= far_away) return shadow;
    shadow.source = ray.to_point ? LightSource::point : LightSource::surface;
    shadow.end = scene.origin() + glm::dvec3(ray.origin + ray.reach * ray.direction);
    if (shadow.source == LightSource::surface) {  // a shadow ray does not know its light, but stops just short of it
        shadow.object =
            wavefront
                .probe(scene, {.origin = ray.origin + 0.999f * ray.reach * ray.direction, .direction = ray.direction})
                .object;
    }
    return shadow;
}

}  // namespace

const char* name_of(PathEvent event) {
    switch (event) {
        case PathEvent::reflected: return "rough reflection";
        case PathEvent::mirrored: return "mirror reflection";
        case PathEvent::transmitted: return "rough transmission";
        case PathEvent::refracted: return "refraction";
        case PathEvent::passed: return "straight through";
        case PathEvent::scattered: return "scattered in a medium";
        case PathEvent::escaped: return "leaves the scene";
        case PathEvent::ended: break;
    }
    return "ends";
}

std::optional<LightPath> explain_brightest(Wavefront& wavefront, const ResidentScene& scene, LaunchParams params,
                                           uint32_t pixel, std::span<const SampleRange> samples,
                                           const Cancelled& cancelled) {
    std::optional<LightPath> path = find_brightest(wavefront, scene, params, pixel, samples, cancelled);
    if (!path) return path;
    params.seed = path->seed;
    params.batch = {pixel, 1, path->sample, 1};
    const std::vector<PathNote> notes = wavefront.replay(scene, params);
    const glm::dvec3 origin = scene.origin();

    path->start = origin + glm::dvec3(notes.front().ray.origin);
    for (const PathNote& note : notes) {
        path->vertices.push_back({.position = origin + glm::dvec3(note.position),
                                  .direction = note.ray.direction,
                                  .event = event_at(note, &note == &notes.back() ? nullptr : &note + 1),
                                  .object = note.object,
                                  .material = note.material,
                                  .throughput = note.throughput,
                                  .emitted = note.emitted});
        if (note.sent_shadow_ray) path->vertices.back().shadow = shadow_ray_of(note, wavefront, scene);
    }
    return path;
}

}  // namespace tintype
