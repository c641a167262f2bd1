#pragma once

#include "kernel/stages/state.h"

// The chances that Russian roulette gives the rays of a path that has just scattered. It always spares direct light.

namespace tintype::kernel {

/// What is left of the path, in the eyes of roulette.
TT_INLINE float strength_of(const Path& path) { return max_of(path.throughput) * lengthen(path.eta_squared); }

/// It spares a path that still has a quarter of its strength, which gives less noise for the time than an eighth or a
/// half.
TT_INLINE float survival_by_strength(float strength) { return lesser(1, 4 * strength); }

/// In a cloud, walks of thousands of steps carry real light, so the odds rise with the path's age.
TT_INLINE float survival_in_medium(const Path& path) {
    const float strength = strength_of(path);
    if (!(strength > 0) || path.bounces <= 1) return strength > 0 ? 1 : 0;
    return lesser(path.bounces > 256 ? 1 - 1.0f / static_cast<float>(path.bounces) : 1, survival_by_strength(strength));
}

/// Null if the path is not guided at its next vertex.
TT_INLINE const GuidingField* guiding_field_of(const LaunchParams& params, const Path& path, uint32_t sample) {
    constexpr uint32_t most_bounces = 16;  // the weights of guided directions would compound along a longer path
    if (params.guiding == nullptr || path.bounces >= most_bounces) return nullptr;
    const GuidingField& field = params.guiding->fields[GuidingEpochs::epoch_of(params.guiding_lead + sample)];
    return field.cells != nullptr ? &field : nullptr;
}

/// At a vertex with a guiding cell, a ray survives by how much it is expected to add to its pixel, against the noise
/// that the image has anyway: Rath et al., "EARS: Efficiency-Aware Russian Roulette and Splitting" (2022), without the
/// splitting. `guided_odds` is as in Scattering. It is taken out of the throughput again, which is low just where
/// a guided path finds most light.
struct SurfaceRoulette {
    const GuidingCell* cell = nullptr;  // null if the path is not guided
    float mean = 1, noise = 1;          // as in GuidingField

    TT_INLINE static SurfaceRoulette in(const GuidingField& field, uint32_t cell) {
        return {field.cells + cell, field.mean, field.noise};
    }

    /// At the path's first rough bounce, where the cell tells how bright its pixel is.
    TT_INLINE void weigh_pixel(Path& path, float guided_odds) const {
        if (cell == nullptr) return;
        const float level = luminance(path.throughput) * guided_odds * lengthen(cell->summary.radiance);
        const float steps = log2f(1 + square(level / darkest_level)) / (2 * stops_per_level);
        path.pixel_level = static_cast<uint32_t>(lesser(7, steps + 0.5f));
    }

    TT_INLINE float survival(const Path& path, float pdf, bool is_diffuse, float guided_odds) const {
        const float strength = strength_of(path) * guided_odds;
        if (!(strength > 0) || path.bounces <= 1) return strength > 0 ? 1 : 0;

        // What a narrow lobe reflects is found by its ray alone, lights included, so such a ray is worth more.
        const bool is_narrow = !is_diffuse && (pdf == 0 || pdf > 1);
        float chance = survival_by_strength(is_narrow ? 8 * strength : strength);
        if (cell != nullptr && path.diffused != 0) {
            // The pilot misses rare light, so these factors are generous, and the plain rule sets a floor.
            const float rms = is_diffuse ? 2.2f * lengthen(cell->odds.diffuse_rms) : 6 * lengthen(cell->odds.other_rms);
            const float expected = mean_of(path.throughput) * guided_odds * importance_of(path) * rms;
            chance = greater(0.3f * chance, expected / noise);
        }
        return lesser(path.bounces > 64 ? 0.98f : 1, chance);  // even a lossless path has to end
    }

    /// Of a shadow ray that would bring this luminance.
    TT_INLINE float shadow_survival(const Path& path, float load) const {
        if (cell == nullptr || path.diffused == 0 || !(load > 0)) return 1;
        const float expected = load / mean * importance_of(path) * lengthen(cell->summary.visibility);
        return lesser(1, greater(0x1p-6f, 3.5f * expected / noise));
    }

private:
    static constexpr float stops_per_level = 0.7f;

    /// What radiance at the path's vertex is worth, for each unit of its throughput.
    TT_INLINE static float importance_of(const Path& path) {
        // 2^(-stops_per_level * level), which a processor is slow to work out.
        constexpr float step = 0.61557221f, two = step * step, four = two * two;
        const uint32_t level = path.pixel_level;
        const auto factor = [&](uint32_t bit, float own) {
            return 1 + static_cast<float>(level >> bit & 1) * (own - 1);
        };
        return lengthen(path.eta_squared) * (factor(0, step) * factor(1, two) * factor(2, four)) / darkest_level;
    }
};

}  // namespace tintype::kernel
