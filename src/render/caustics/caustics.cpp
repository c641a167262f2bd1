#include "render/caustics/caustics.h"

#include <algorithm>
#include <array>
#include <bit>

#include "kernel/stages/array_stages.h"
#include "render/camera_setup.h"

namespace tintype {
namespace {

using namespace kernel;

/// The samples from `first_sample` on have a plan of their own. The first pilot is small enough to fly for every frame
/// of an orbit, and the later ones cost a small share of the samples before them.
struct Epoch {
    uint32_t first_sample, typical_sample;
    uint32_t fewest_photons, most_photons;  // in each of the pilot's rounds
    int most_rounds;
};

constexpr auto epochs = std::to_array<Epoch>({
    {0, 2, 1 << 10, 1 << 13, 6},
    {4, 24, 1 << 12, 1 << 15, 8},
    {64, 256, 1 << 12, 1 << 17, 8},
});

size_t epoch_of(uint32_t sample) {
    return std::ranges::upper_bound(epochs, sample, {}, &Epoch::first_sample) - epochs.begin() - 1;
}

/// The second pilot has the last word on whether photons pay.
bool holds_for_ever(const PhotonPlan& plan, size_t epoch) {
    return epoch + 1 == epochs.size() || (epoch > 0 && plan.photons_per_pass == 0);
}

/// `earlier` is the count of photons in a pass of the epoch before.
PilotBrief brief_for(const Epoch& epoch, PixelRegion region, uint32_t earlier) {
    const glm::dvec2 size(region.high - region.low);
    const double wanted = std::max(size.x * size.y / 8, static_cast<double>(earlier) * epoch.first_sample / 16);
    const auto photons = static_cast<uint32_t>(std::clamp<double>(wanted, epoch.fewest_photons, epoch.most_photons));
    return {region, epoch.typical_sample, photons / 8, photons, epoch.most_rounds};
}

vec3 point_above(const ResidentScene& scene) {
    return scene.bounds().center + scene.bounds().radius * vec3(0.011f, 1, 0.017f);
}

/// There are none, unless the camera is in a medium that goes on for ever.
MediumStack media_outside(const ResidentScene& scene, Wavefront& wavefront, const LaunchParams& view) {
    if (!scene.view().has_media) return {};
    const MediumStack media =
        media_on_arrival(scene, wavefront, view.camera_media, line_of_sight(view.camera).origin, point_above(scene));
    return scene.is_endless(media) ? media : MediumStack{};
}

}  // namespace

void Caustics::restart(bool is_on, bool is_preview) {
    constexpr uint32_t previews_per_plan = 12;
    const bool shares_plan = is_preview && previews_ > 0 && previews_ < previews_per_plan;
    previews_ = shares_plan ? previews_ + 1 : is_preview ? 1 : 0;
    is_on_ = is_on;
    std::erase_if(plans_, [&](const MadePlan& made) { return !shares_plan || made.epoch > 0 || made.region; });
    uploaded_ = nullptr;
    held_.reset();
}

// A GPU traces a small image's first samples in less time than a pilot takes, and paths alone cope with a soft sky.
uint32_t Caustics::first_sample_with_photons(const ResidentScene& scene, const LaunchParams& view) const {
    constexpr uint32_t small_image = 512 * 512;
    if (!is_on_ || scene.casters().empty() || scene.sources().empty() || !view.allows_caustics()) return UINT32_MAX;
    const bool has_only_soft_sky = scene.mean_sky() > 0 && scene.sources().size() == 1 && !scene.sources()[0].is_sharp;
    const bool waits = !device_.is_host() && view.resolution.x * view.resolution.y <= small_image && has_only_soft_sky;
    return waits ? epochs.back().first_sample : 0;
}

const PhotonPlan* Caustics::plan_for(const ResidentScene& scene, const LaunchParams& view,
                                     const std::optional<PixelRegion>& region, uint32_t sample,
                                     const Cancelled& cancelled) {
    const uint32_t first_sample = first_sample_with_photons(scene, view);
    if (sample < first_sample) return &no_photons_;
    const size_t epoch = epoch_of(sample);
    const auto made =
        std::ranges::find_if(plans_, [&](const MadePlan& one) { return one.region == region && one.epoch == epoch; });
    if (made != plans_.end()) return &made->plan;

    uint32_t earlier = 0;
    if (epoch > epoch_of(first_sample)) {
        const PhotonPlan* before = plan_for(scene, view, region, epochs[epoch - 1].first_sample, cancelled);
        if (before == nullptr || holds_for_ever(*before, epoch - 1)) return before;
        earlier = before->photons_per_pass;
    }
    const PilotBrief brief = brief_for(epochs[epoch], region.value_or(PixelRegion{{0, 0}, view.resolution}), earlier);
    const MediumStack outside = media_outside(scene, wavefront_, view);
    std::optional<PhotonPlan> plan = pilot_.plan(
        scene, view, brief, [&](const CausticLight& light) { return media_of(scene, outside, light); }, cancelled);
    return plan ? &plans_.emplace_back(MadePlan{region, epoch, std::move(*plan)}).plan : nullptr;
}

// The ray comes from above and not from the camera, so that the answer holds for every view.
std::optional<MediumStack> Caustics::media_of(const ResidentScene& scene, MediumStack outside,
                                              const CausticLight& light) {
    const bool is_endless = scene.is_endless(outside);
    if (light.is_distant && is_endless) return std::nullopt;
    if (light.is_distant || !scene.view().has_interiors) return MediumStack{};
    const std::pair key(light.source.first_light, is_endless);
    if (const auto known = media_of_sources_.find(key); known != media_of_sources_.end()) return known->second;
    return media_of_sources_[key] = media_on_arrival(scene, wavefront_, outside, point_above(scene), light.in_front);
}

const PhotonPlan* Caustics::fit(const ResidentScene& scene, LaunchParams& params,
                                const std::optional<PixelRegion>& region, const Cancelled& cancelled) {
    Batch& batch = params.batch;
    const PhotonPlan* plan = plan_for(scene, params, region, batch.first_sample, cancelled);
    if (plan == &no_photons_)
        batch.sample_count =
            std::min(batch.sample_count, first_sample_with_photons(scene, params) - batch.first_sample);
    if (plan == nullptr || plan == &no_photons_) return plan;
    params.ceilings = plan->ceilings;
    if (const size_t epoch = epoch_of(batch.first_sample); !holds_for_ever(*plan, epoch))
        batch.sample_count = std::min(batch.sample_count, epochs[epoch + 1].first_sample - batch.first_sample);
    if (plan->photons_per_pass > 0)
        batch.sample_count = std::min(batch.sample_count, max_photons_at_once / plan->photons_per_pass);
    return plan;
}

std::optional<Caustics::Photons> Caustics::trace(const ResidentScene& scene, const LaunchParams& params,
                                                 const PhotonPlan& plan, const Cancelled& cancelled) {
    if (plan.photons_per_pass == 0) return Photons{};
    const Passes passes{&plan, params.seed, params.batch.first_sample, params.batch.sample_count};
    if (held_ == passes) return Photons{gathering_};
    held_.reset();
    if (uploaded_ != &plan) emission_ = emitter_.upload(plan, scene.bounds());
    uploaded_ = &plan;

    LaunchParams photons = params;
    photons.batch = photon_batch(passes.first, passes.count, plan.photons_per_pass);
    // Growing stalls a GPU.
    const size_t room = std::min(std::bit_ceil(photons.batch.size()), max_photons_at_once);
    PhotonMap map{.radii = plan.radii,
                  .first_sample = passes.first,
                  .photons_per_pass = plan.photons_per_pass,
                  .buckets_per_pass = std::max(std::bit_floor(plan.photons_per_pass), PhotonMap::fewest_buckets),
                  .photons = photons_.resize(room)};
    landed_.resize(1);
    landed_.clear();
    const std::optional<Tally> work = wavefront_.trace_photons(
        scene, photons, {emission_, photons_.data(), nullptr, map, keys_.resize(room), landed_.data()}, cancelled);
    if (!work) return std::nullopt;

    gathering_ = {index(map, passes.count)};
    held_ = passes;
    return Photons{gathering_, *work};
}

std::optional<PhotonMap> Caustics::index(PhotonMap map, uint32_t passes) {
    const auto [landed, heavy] = landed_.download().front();
    if (landed == 0) return std::nullopt;
    map.has_light = heavy < landed;
    map.has_heavy = heavy > 0;
    device_.sort(keys_.data(), sorted_keys_.resize(keys_.size()), landed);
    map.sites = sites_.resize(keys_.size());
    buckets_.resize(keys_.size());
    map.buckets = buckets_.resize(size_t{passes} * map.buckets_per_pass);
    buckets_.clear();
    device_.launch(IndexPhotons{sorted_keys_.data(), landed, photons_.data(), sites_.data(), buckets_.data()}, landed);
    return map;
}

}  // namespace tintype
