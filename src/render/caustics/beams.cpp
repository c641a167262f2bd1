#include "render/caustics/beams.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "render/compile/cumulative.h"
#include "render/compile/glass.h"

namespace tintype {
namespace {

using namespace kernel;

/// Joins neighbours in the list until there are no more than `most`.
std::vector<PhotonTarget> group_casters(std::span<const PhotonTarget> casters, size_t most) {
    const size_t per_group = (casters.size() + most - 1) / most;
    std::vector<PhotonTarget> groups;
    std::vector<Sphere> spheres;
    for (size_t first = 0; first < casters.size(); first += per_group) {
        const std::span members = casters.subspan(first, std::min(per_group, casters.size() - first));
        spheres.clear();
        for (const PhotonTarget& member : members) spheres.push_back(member.bounds);
        groups.push_back({enclose(spheres), members.front().first_object, members.back().end_object});
    }
    return groups;
}

/// The flux that reaches the target, leaving out what is too large or too far away to matter to the view.
double flux_of(const CausticLight& light, Sphere target, ViewExtent view) {
    const double radius = std::min(target.radius, view.size), size = view.size;
    const double away = std::max(0.0f, glm::distance(view.eye, target.center) - target.radius);
    const double nearness = size * size / (size * size + away * away);
    if (light.is_distant) return nearness * light.power * pi * radius * radius;
    const double distance =
        std::max({double{glm::distance(light.bounds.center, target.center)} - (target.radius - radius),
                  double{light.bounds.radius}, radius / 2});
    return nearness * light.power * radius * radius / (4 * distance * distance);
}

}  // namespace

Beams pair_beams(const ResidentScene& scene, Ceilings ceilings, ViewExtent view, const MediaOfSource& media_of) {
    constexpr size_t most_beams = 1 << 14;
    std::vector<std::pair<const CausticLight*, MediumStack>> sources;
    for (const CausticLight& light : scene.sources()) {
        if (ceilings.share_of(light.radiance, light.is_distant) == 1) continue;
        if (const std::optional<MediumStack> media = media_of(light)) sources.emplace_back(&light, *media);
    }
    if (sources.empty()) return {};

    Beams paired;
    std::vector<double> weights;
    for (const PhotonTarget& target :
         group_casters(scene.casters(), std::max<size_t>(1, most_beams / sources.size()))) {
        for (const auto& [light, media] : sources) {
            paired.beams.push_back({light->source, target, media});
            weights.push_back(std::sqrt(flux_of(*light, target.bounds, view)));  // the root, since it is only a guess
        }
    }
    const double floor =
        0.05 * std::accumulate(weights.begin(), weights.end(), 0.0) / static_cast<double>(weights.size());
    for (double& weight : weights) weight = std::isnormal(floor) ? weight + floor : 1;
    paired.chances.resize(weights.size() + 1);
    accumulate_weights(weights, paired.chances);
    return paired;
}

}  // namespace tintype
