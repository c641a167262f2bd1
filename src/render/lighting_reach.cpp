#include "render/lighting_reach.h"

#include <algorithm>
#include <vector>

namespace tintype {
namespace {

/// Shares of the samples that meet a surface. With no such sample, both are 1.
struct LitShares {
    double lit;           // that find light
    double in_lit_tiles;  // that are in a part of the image where any sample finds light

    bool is_lit() const { return in_lit_tiles >= 0.5; }
};

constexpr uint32_t side = 8;  // of the image that is looked at

/// A few short paths, which show most views to be lit.
constexpr uint32_t glance_samples = 8, glance_bounces = 2;

kernel::LaunchParams thumbnails(kernel::LaunchParams params, uint32_t views, uint32_t samples, uint32_t bounces) {
    params.resolution = {side, side};
    params.filter = PixelFilter::box;
    params.transparent = true;
    params.max_bounces = bounces;
    params.batch = {0, side * side * views, 0, samples};
    return params;
}

LitShares shares_in(std::span<const kernel::Aligned4> results, uint32_t samples) {
    double covered = 0, lit = 0, in_lit_tiles = 0;
    for (size_t first = 0; first < results.size(); first += samples) {
        const std::span tile = results.subspan(first, samples);
        const auto own =
            static_cast<double>(std::ranges::count_if(tile, [](auto sample) { return sample.value.w > 0; }));
        const auto bright = std::ranges::count_if(tile, [](auto sample) { return !kernel::is_black(sample.value); });
        covered += own;
        lit += static_cast<double>(bright);
        if (bright > 0) in_lit_tiles += own;
    }
    return covered > 0 ? LitShares{lit / covered, in_lit_tiles / covered} : LitShares{1, 1};
}

LitShares look_at_light(const ResidentScene& scene, Wavefront& wavefront, const kernel::LaunchParams& params,
                        uint32_t samples, uint32_t bounces) {
    wavefront.trace_paths(scene, thumbnails(params, 1, samples, bounces), {});
    return shares_in(wavefront.radiance().download(), samples);
}

}  // namespace

float choose_lighting_reach(const ResidentScene& scene, Wavefront& wavefront, kernel::LaunchParams params) {
    if (!scene.has_borrowed_light()) return kernel::far_away;
    const auto is_lit = [&](uint32_t samples, uint32_t bounces) {
        return look_at_light(scene, wavefront, params, samples, bounces).is_lit();
    };
    if (is_lit(glance_samples, glance_bounces) || is_lit(256, 16)) return kernel::far_away;

    params.lighting_reach = scene.bounds().radius;
    for (int halvings = 0; halvings < 12; ++halvings) {
        params.lighting_reach /= 2;
        if (look_at_light(scene, wavefront, params, 16, 4).lit >= 0.75) return params.lighting_reach;
    }
    return kernel::far_away;  // it is black by its own colour
}

size_t count_lit_views(const ResidentScene& scene, Wavefront& wavefront, kernel::LaunchParams params,
                       std::span<const kernel::CameraRecord> cameras, ViewStack& stack) {
    if (!scene.has_borrowed_light()) return cameras.size();
    kernel::LaunchParams glances = thumbnails(params, cameras.size(), glance_samples, glance_bounces);
    stack.set(cameras, glances.resolution);
    stack.bind(glances);
    wavefront.trace_paths(scene, glances, {});
    const std::vector<kernel::Aligned4> results = wavefront.radiance().download();
    const size_t each = results.size() / cameras.size();
    for (size_t view = 0; view < cameras.size(); ++view) {
        params.camera = cameras[view];
        const bool is_lit = shares_in(std::span(results).subspan(view * each, each), glance_samples).is_lit() ||
                            choose_lighting_reach(scene, wavefront, params) == kernel::far_away;
        if (!is_lit) return view;
    }
    return cameras.size();
}

}  // namespace tintype
