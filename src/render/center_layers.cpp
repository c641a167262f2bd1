#include "render/center_layers.h"

#include "core/parallel.h"

namespace tintype {
namespace {

using namespace kernel;

glm::vec2 motion_of(const CenterPoint& point, glm::dvec3 origin, const Camera& camera, const OtherView& other,
                    glm::ivec2 size) {
    const Hit& hit = point.hit;
    const glm::dvec4 here =
        hit.found() ? glm::dvec4(origin + glm::dvec3(point.position), 1) : glm::dvec4(point.position, 0);
    const glm::dvec4 there =
        hit.found() && other.place ? glm::dvec4(other.place({hit.object, hit.triangle, hit.where, here}), 1) : here;
    return motion_between(camera, here, other.camera, there, size);
}

}  // namespace

void trace_center_layers(const ResidentScene& scene, Wavefront& wavefront, const CenterViews& views, Film& film) {
    constexpr uint32_t most_pixels = 1 << 22;  // at a time
    const FilmLayers& layers = film.layers();
    if (!layers.needs(SumInfo::Source::centers)) return;
    for (const FilmSum sum : layers.sums) {
        if (info_of(sum).source == SumInfo::Source::centers && sum != FilmSum::motion) film.clear(sum);
    }
    const bool moves = layers.has(FilmSum::motion) && layers.motion_to;
    const FilmView view = film.view();
    LaunchParams params = views.params;
    const uint32_t each = params.resolution.x * params.resolution.y, all = view.size.x * view.size.y;
    Buffer<CenterPoint> points(wavefront.device());
    for (uint32_t first = 0; first < all; first += most_pixels) {
        params.batch = {first, std::min(most_pixels, all - first), 0, 1};
        views.stack.bind(params);
        wavefront.trace_centers(scene, params, view, moves ? points.resize(params.batch.size()) : nullptr);
        if (!moves) continue;

        // Only the host has other poses of the meshes, and the doubles to tell small motions far from the origin.
        const std::vector<CenterPoint> seen = points.download();
        std::vector<glm::vec2> motion(seen.size());
        const auto follow = [&](size_t i) {
            const size_t own = (first + i) / each;
            motion[i] =
                motion_of(seen[i], scene.origin(), views.cameras[own], layers.motion_to->at(own), params.resolution);
        };
        for_each_index(seen.size(), follow, 4096);
        wavefront.device().copy(view.records<glm::vec2>(FilmSum::motion) + first, motion.data(),
                                std::span(motion).size_bytes());
    }
}

}  // namespace tintype
