#include "render/explain.h"

#include <algorithm>

#include "kernel/film/color.h"
#include "render/schedule/adaptive.h"

namespace tintype {
namespace {

using namespace kernel;

/// Null if the seed is that of whole passes.
const ExtraSamples* extras_of(const SampleSet& held, uint64_t seed) {
    const auto found = std::ranges::find(held.extras, seed, &ExtraSamples::seed);
    return found == held.extras.end() ? nullptr : &*found;
}

std::optional<PixelRegion> region_of(const ExtraSamples* extra) {
    return extra != nullptr ? extra->region : std::nullopt;
}

bool are_adaptive(const ExtraSamples* extra) { return extra != nullptr && !extra->region; }

/// Gives `params` the guiding that the samples of its seed had, up to that number. Returns false if it is cancelled.
bool guide(const Retracer& retracer, LaunchParams& params, uint32_t last_sample, const Cancelled& cancelled) {
    params.guiding_lead = are_adaptive(extras_of(retracer.held, params.seed)) ? passes_before_adapting : 0;
    return retracer.guiding.prepare(retracer.scene, params, last_sample, cancelled);
}

/// Fits the batch of `params` to its photons, and traces them if `budget` has any left. Unset if it is cancelled.
std::optional<Gathering> photons_for(const Retracer& retracer, LaunchParams& params, int64_t& budget,
                                     const Cancelled& cancelled) {
    const auto& [wavefront, caustics, guiding, scene, held] = retracer;
    params.ceilings = {};
    const ExtraSamples* extra = extras_of(held, params.seed);
    if (are_adaptive(extra)) return Gathering{};  // they have none

    const PhotonPlan* plan = caustics.fit(scene, params, region_of(extra), cancelled);
    if (plan == nullptr) return std::nullopt;
    if (plan->photons_per_pass == 0 || budget <= 0) return Gathering{};
    params.batch.sample_count = std::min<int64_t>(params.batch.sample_count, 1 + budget / plan->photons_per_pass);
    budget -= int64_t{params.batch.sample_count} * plan->photons_per_pass;
    const std::optional<Caustics::Photons> photons = caustics.trace(scene, params, *plan, cancelled);
    return photons ? std::optional(photons->gathering) : std::nullopt;
}

/// `path` has the number of the first of `results`.
void keep_brightest(std::span<const Aligned4> results, LightPath path, std::optional<LightPath>& best) {
    const auto share_of = [](const LightPath& one) { return luminance(one.value) / static_cast<float>(one.parts); };
    for (const Aligned4 result : results) {
        path.value = result.value;
        if (is_kept(result.value) && (!best || share_of(path) > share_of(*best))) best = path;
        ++path.sample;
    }
}

/// A path with its seed, number and value, but no vertices yet.
std::optional<LightPath> find_brightest(const Retracer& retracer, LaunchParams params, uint32_t pixel,
                                        std::span<const SampleRange> samples, const Cancelled& cancelled) {
    Wavefront& wavefront = retracer.wavefront;
    const Splitting& splitting = retracer.guiding.splitting();
    const uint32_t most = std::min(wavefront.sizes().largest_batch, 1U << 20);
    int64_t photons = int64_t{128} * wavefront.sizes().smallest_batch;  // about half a second's worth
    std::optional<LightPath> best;
    uint64_t searched = 0;
    for (const SampleRange& range : samples) {
        params.seed = range.seed;
        if (!guide(retracer, params, range.end() - 1, cancelled)) return std::nullopt;
        for (uint32_t first = range.first; first < range.end(); first += params.batch.sample_count) {
            const uint32_t change = splitting.first_sample();
            const uint32_t parts =
                first >= change ? splitting.paths_of(pixel, region_of(extras_of(retracer.held, range.seed))) : 1;
            const uint32_t end = first >= change ? range.end() : std::min(change, range.end());
            params.batch = {pixel, 1, first, std::min(most, end - first)};
            const std::optional<Gathering> gathering = photons_for(retracer, params, photons, cancelled);
            for (uint32_t part = 0; part < parts; ++part) {
                params.batch.first_pixel = SplitPixel::of(pixel, part);
                if (!gathering || !wavefront.trace_paths(retracer.scene, params, cancelled, *gathering))
                    return std::nullopt;
                keep_brightest(wavefront.radiance().download(), {range.seed, first, part, parts}, best);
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
    if (next->was_spread) return crossed ? PathEvent::transmitted : PathEvent::reflected;
    return crossed ? PathEvent::refracted : PathEvent::mirrored;
}

ShadowRay shadow_ray_of(const PathNote& note, Wavefront& wavefront, const ResidentScene& scene) {
    const Ray& ray = note.shadow_ray;
    ShadowRay shadow{.source = LightSource::distant, .direction = ray.direction, .light = note.lit};
    if (ray.target == ShadowTarget::distant) return shadow;
    shadow.source = ray.target == ShadowTarget::point ? LightSource::point : LightSource::surface;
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

std::optional<LightPath> explain_brightest(const Retracer& retracer, LaunchParams params, uint32_t pixel,
                                           std::span<const SampleRange> samples, const Cancelled& cancelled) {
    const auto& [wavefront, caustics, guiding, scene, held] = retracer;
    std::optional<LightPath> path = find_brightest(retracer, params, pixel, samples, cancelled);
    if (!path) return path;
    params.seed = path->seed;
    params.batch = {SplitPixel::of(pixel, path->part), 1, path->sample, 1};
    if (!guide(retracer, params, path->sample, cancelled)) return std::nullopt;
    int64_t photons = 1;
    const std::optional<Gathering> gathering = photons_for(retracer, params, photons, cancelled);
    if (!gathering || !wavefront.trace_paths(scene, params, cancelled, *gathering)) return std::nullopt;
    path->value = wavefront.radiance().download().front().value;
    const std::vector<PathNote> notes = wavefront.replay(scene, params, *gathering);
    const glm::dvec3 origin = scene.origin();

    path->start = origin + glm::dvec3(notes.front().ray.origin);
    for (const PathNote& note : notes) {
        path->vertices.push_back({.position = origin + glm::dvec3(note.position),
                                  .direction = note.ray.direction,
                                  .event = event_at(note, &note == &notes.back() ? nullptr : &note + 1),
                                  .object = note.object,
                                  .material = note.material,
                                  .throughput = note.throughput,
                                  .emitted = note.emitted,
                                  .caustic = note.gathered});
        if (note.sent_shadow_ray) path->vertices.back().shadow = shadow_ray_of(note, wavefront, scene);
    }
    return path;
}

}  // namespace tintype
