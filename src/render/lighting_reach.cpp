#include "render/lighting_reach.h"

#include <algorithm>
#include <vector>

namespace tintype {
namespace {

/// Shares of the samples that meet a surface. With no such sample, both are 1.
struct LitShares {
    double lit;           // that find light
    double in_lit_tiles;  // that are in a part of the image where any sample finds light
};

LitShares look_at_light(const ResidentScene& scene, Wavefront& wavefront, kernel::LaunchParams params, uint32_t samples,
                        uint32_t bounces) {
    constexpr uint32_t side = 8;
    params.resolution = {side, side};
    params.filter = PixelFilter::box;
    params.transparent = true;
    params.max_bounces = bounces;
    params.batch = {0, side * side, 0, samples};
    wavefront.trace_paths(scene, params, {});
    const std::vector<kernel::Aligned4> results = wavefront.radiance().download();

    double covered = 0, lit = 0, in_lit_tiles = 0;
    for (size_t first = 0; first < results.size(); first += samples) {
        const std::span tile = std::span(results).subspan(first, samples);
        const auto own =
            static_cast<double>(std::ranges::count_if(tile, [](auto sample) { return sample.value.w > 0; }));
        const auto bright = std::ranges::count_if(tile, [](auto sample) { return !kernel::is_black(sample.value); });
        covered += own;
        lit += static_cast<double>(bright);
        if (bright > 0) in_lit_tiles += own;
    }
    return covered > 0 ? LitShares{lit / covered, in_lit_tiles / covered} : LitShares{1, 1};
}

}  // namespace

float choose_lighting_reach(const ResidentScene& scene, Wavefront& wavefront, kernel::LaunchParams params) {
    if (!scene.has_borrowed_light()) return kernel::far_away;
    // Most views are shown to be lit by a few short paths.
    const auto is_lit = [&](uint32_t samples, uint32_t bounces) {
        return look_at_light(scene, wavefront, params, samples, bounces).in_lit_tiles >= 0.5;
    };
    if (is_lit(8, 2) || is_lit(256, 16)) return kernel::far_away;

    params.lighting_reach = scene.bounds().radius;
    for (int halvings = 0; halvings < 12; ++halvings) {
        params.lighting_reach /= 2;
        if (look_at_light(scene, wavefront, params, 16, 4).lit >= 0.75) return params.lighting_reach;
    }
    return kernel::far_away;  // it is black by its own colour
}

}  // namespace tintype
