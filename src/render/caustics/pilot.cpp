#include "render/caustics/pilot.h"

#include <algorithm>
#include <cmath>

#include "core/parallel.h"
#include "kernel/film/color.h"
#include "render/caustics/point_density.h"
#include "render/pilot_pixels.h"

namespace tintype {
namespace {

using namespace kernel;

constexpr uint64_t pilot_seed = 0x70696c6f74;

/// A path takes this many times the image's mean from a caustic, and photons carry the rest.
constexpr double ceiling_over_mean = 32;

/// Of the first sample's photons, in pixels.
constexpr float first_radius = 1.5f;

/// Of one sample, from pairs of the same pixel. None counts for more than `most`.
double variance_of_pairs(std::span<const double> values, double most) {
    double sum = 0;
    for (size_t i = 0; i + 1 < values.size(); i += 2)
        sum += std::pow(std::min(values[i], most) - std::min(values[i + 1], most), 2);
    return sum / static_cast<double>(values.size());
}

/// The median distance of each path's first gather point.
std::optional<float> typical_distance(std::span<const GatherPoint> points, vec3 eye) {
    std::vector<float> distances;
    for (size_t first = 0; first < points.size(); first += GatherPoint::per_path) {
        const std::span own = points.subspan(first, GatherPoint::per_path);
        const auto point = std::ranges::find_if(own, [](const GatherPoint& one) { return one.weight > 0; });
        if (point != own.end()) distances.push_back(glm::distance(point->position, eye));
    }
    if (distances.empty()) return std::nullopt;
    const auto middle = distances.begin() + std::ssize(distances) / 2;
    std::ranges::nth_element(distances, middle);
    return *middle;
}

PhotonRadii choose_radii(const LaunchParams& view, float distance) {
    constexpr uint32_t fewest_pixels = 96;  // across an image, since the pixels of a thumbnail would blur too much
    const CameraRecord& camera = view.camera;
    const float pixel = 2 * std::max(camera.half_extent.x, camera.half_extent.y) /
                        static_cast<float>(std::max({view.resolution.x, view.resolution.y, fewest_pixels}));
    if (camera.is_orthographic()) return {camera.eye, first_radius * pixel, 1, 1};
    return {camera.eye, first_radius * std::min(pixel, 0.007f), distance / 4, far_away};
}

/// What a round of photons says about the caustics. All are luminances, for one sample of an average pixel.
struct Findings {
    double light = 0;
    double squared_light = 0;        // the mean of its square, which is the error of an image without it
    double variance_by_paths = 0;    // if paths had to find that light
    double variance_by_photons = 0;  // if each pass had a single photon
    std::vector<GuideSample> samples;

    /// In an image whose other light has this mean.
    bool can_be_seen(double mean) const { return std::sqrt(squared_light) > 0.05 * (mean + light); }

    /// Whether no photon adds so much of the variance that others like it must have been missed.
    bool is_sound() const {
        double sum = 0, greatest = 0;
        for (const GuideSample& sample : samples) {
            sum += sample.noise * sample.noise;
            greatest = std::max(greatest, sample.noise * sample.noise);
        }
        return greatest < 0.05 * sum;
    }
};

/// The noise and the cost of a pass, with photons and without.
struct Budget {
    const Findings& caustics;
    double paths;     // in a pass
    double level;     // the image's mean
    double variance;  // of a sample's other light

    Budget(const Findings& found, PixelRegion region, std::span<const double> pairs, double mean)
        : caustics(found),
          paths(static_cast<double>(region.high.x - region.low.x) * (region.high.y - region.low.y)),
          level(mean + found.light),
          variance(variance_of_pairs(pairs, ceiling_over_mean * level) + 0.01 * level * level) {}

    /// A photon costs about as much as a path, and this count makes the product of variance and cost least.
    double photons() const {
        const double best = variance > 0 ? std::sqrt(caustics.variance_by_photons * paths / variance) : 0;
        const double most = std::min<double>(16 * std::max(paths, 1024.0), max_photons_at_once);
        return std::min(std::max({paths / 64, 64.0, best}), most);
    }

    /// Whether the caustics would be most of the noise of paths alone.
    bool may_pay() const { return caustics.variance_by_paths > variance; }

    /// The estimates flatter photons, so they have to promise twice the efficiency. One stray photon can spoil that
    /// promise, so it is not asked of caustics that are most of the picture.
    bool pays() const {
        if (2 * caustics.light > level) return true;
        constexpr double gathering = 1.25;  // what it makes a path cost
        const double with = (variance + caustics.variance_by_photons / photons()) * (gathering * paths + photons());
        return 2 * with < (variance + caustics.variance_by_paths) * paths;
    }
};

}  // namespace

/// One run of the pilot. Each step returns nothing if it is cancelled.
class Pilot::Flight {
public:
    Flight(Pilot& pilot, const ResidentScene& scene, const LaunchParams& view, const PilotBrief& brief,
           const Cancelled& cancelled)
        : pilot_(pilot), scene_(scene), params_(view), brief_(brief), cancelled_(cancelled) {
        constexpr uint32_t most_bounces = 11;
        params_.seed = pilot_seed;
        params_.guiding = nullptr;
        params_.max_bounces = std::min(view.max_bounces, most_bounces);
        pilot.pixels_.upload(scatter_pixels(brief.region, view.resolution.x, brief.pixels, 2));
    }

    /// For all that is traced from now on.
    void share_light(Ceilings ceilings) { params_.ceilings = ceilings; }

    /// The luminance of each path, without the lamps and the sky that it sees directly.
    std::optional<std::vector<double>> trace_paths(const Gathering& gathering = {}) {
        params_.batch = {0, brief_.pixels, 0, 2, pilot_.pixels_.data()};
        if (!seen_directly_) {
            LaunchParams direct = params_;
            direct.max_bounces = 0;
            seen_directly_ = luminances(direct, {});
        }
        std::optional<std::vector<double>> all = luminances(params_, gathering);
        if (!all || !seen_directly_) return std::nullopt;
        std::ranges::transform(*all, *seen_directly_, all->begin(),
                               [](double a, double b) { return std::max(a - b, 0.0); });
        return all;
    }

    /// `gathering` is the density of the paths' gather points, which says how much light matters where it lands.
    std::optional<Findings> trace_photons(const PhotonPlan& plan, const PointDensity& gathering, float view_size,
                                          int round) {
        params_.batch = photon_batch(round, 1, brief_.photons);
        const PhotonLaunch launch{pilot_.emitter_.upload(plan, scene_.bounds()), pilot_.photons_.resize(brief_.photons),
                                  pilot_.draws_.resize(brief_.photons)};
        if (!pilot_.wavefront_.trace_photons(scene_, params_, launch, cancelled_)) return std::nullopt;
        const std::vector<Photon> photons = pilot_.photons_.download();
        Findings found = weigh(plan, photons, pilot_.draws_.download(), gathering);
        if (!scene_.needs_photons()) found.squared_light = squared_light(photons, gathering, view_size);
        return found;
    }

private:
    std::optional<std::vector<double>> luminances(const LaunchParams& params, const Gathering& gathering) {
        if (!pilot_.wavefront_.trace_paths(scene_, params, cancelled_, gathering)) return std::nullopt;
        std::vector<double> values;
        for (const Aligned4 result : pilot_.wavefront_.radiance().download())
            values.push_back(is_kept(result.value) ? luminance(result.value) : 0);
        return values;
    }

    Findings weigh(const PhotonPlan& plan, std::span<const Photon> photons, std::span<const PhotonDraw> draws,
                   const PointDensity& gathering) const {
        std::vector<PointDensity::Sums> importance(photons.size());
        const auto look_up = [&](size_t i) {
            if (photons[i].landed != 0) importance[i] = gathering.at(photons[i].position);
        };
        for_each_index(photons.size(), look_up, 1024);

        // The kernel's square integrates to 4/3 over its area, and the wide samples' area is four times the others'.
        const double per_distance = plan.radii.narrow_at(brief_.typical_sample);
        const double squared_kernel = 4.0 / 3 * (1 + 0.25) / 2 / (pi * per_distance * per_distance);
        Findings found;
        for (size_t i = 0; i < photons.size(); ++i) {
            const auto [weights, squares] = importance[i];
            if (!(squares > 0)) continue;
            const double power = luminance(photons[i].power), distance = plan.radii.distance_to(photons[i].position);
            const double variance = power * power * squares * squared_kernel / (distance * distance);
            found.light += power * weights / brief_.photons;
            found.variance_by_paths +=
                power * squares * pi * draws[i].radiance * (power / draws[i].power) / brief_.photons;
            found.variance_by_photons += variance / brief_.photons;
            const float* beam = plan.beams.chances.data() + photons[i].beam;
            if (std::isnormal(variance))
                found.samples.push_back({draws[i].guided, std::sqrt(variance), beam[1] - beam[0]});
        }
        return found;
    }

    /// A few hundred of the photons tell that well enough.
    double squared_light(std::span<const Photon> photons, const PointDensity& gathering, float view_size) const {
        std::vector<GatherPoint> landed;
        for (const Photon& photon : photons) {
            if (photon.landed != 0) landed.push_back({photon.position, luminance(photon.power)});
        }
        const size_t taken = std::min<size_t>(landed.size(), 1024);
        if (taken == 0) return 0;
        const double trials = brief_.photons * static_cast<double>(taken) / static_cast<double>(landed.size());
        landed.resize(taken);
        const PointDensity irradiance(landed, trials, scene_.bounds(), view_size);
        double sum = 0;
        for (const auto& [position, power] : landed)
            sum += power * gathering.at(position).squares * irradiance.at(position).weights;
        return sum / trials;
    }

    Pilot& pilot_;
    const ResidentScene& scene_;
    LaunchParams params_;
    const PilotBrief& brief_;
    const Cancelled& cancelled_;
    std::optional<std::vector<double>> seen_directly_;
};

EmissionView Emitter::upload(const PhotonPlan& plan, Sphere scene_bounds) {
    return {.beams = beams_.upload(plan.beams.beams),
            .beam_chances = beam_chances_.upload(plan.beams.chances),
            .beam_count = static_cast<uint32_t>(plan.beams.beams.size()),
            .boxes = boxes_.upload(plan.guide.boxes),
            .box_chances = box_chances_.upload(plan.guide.chances),
            .box_count = static_cast<uint32_t>(plan.guide.boxes.size()),
            .scene_bounds = scene_bounds};
}

std::optional<PhotonPlan> Pilot::plan(const ResidentScene& scene, const LaunchParams& view, const PilotBrief& brief,
                                      const MediaOfSource& media_of, const Cancelled& cancelled) {
    Flight flight(*this, scene, view, brief, cancelled);
    points_.resize(size_t{2} * brief.pixels * GatherPoint::per_path);
    points_.clear();
    const std::optional<std::vector<double>> values = flight.trace_paths({.points = points_.data()});
    if (!values) return std::nullopt;
    const double mean = typical_mean(*values);
    const std::vector<GatherPoint> points = points_.download();
    const float distance = typical_distance(points, view.camera.eye).value_or(scene.bounds().radius);
    const float view_size =
        std::max(distance, view.camera.is_orthographic() ? 2 * glm::length(view.camera.half_extent) : 0);

    // The sky is sampled only where it is well above its own mean, so photons can carry nothing less.
    PhotonPlan plan{.ceilings = {static_cast<float>(ceiling_over_mean * mean),
                                 static_cast<float>(std::max(ceiling_over_mean * mean, 4 * scene.mean_sky()))},
                    .radii = choose_radii(view, distance)};
    plan.beams = pair_beams(scene, plan.ceilings, {view.camera.eye, view_size}, media_of);
    if (plan.beams.beams.empty()) return PhotonPlan{};
    flight.share_light(plan.ceilings);

    const PointDensity gathering(points, static_cast<double>(values->size()), scene.bounds(), view_size);
    const bool is_needed = scene.needs_photons();
    std::optional<std::vector<double>> pairs;  // of the light that is left to paths
    Training training = Training::bold;
    for (int round = 1;; ++round) {
        std::optional<Findings> found = flight.trace_photons(plan, gathering, view_size, round);
        if (!found) return std::nullopt;
        if (!is_needed && !found->can_be_seen(mean)) return PhotonPlan{};
        if (!pairs) pairs = flight.trace_paths();
        if (!pairs) return std::nullopt;
        const Budget budget(*found, brief.region, *pairs, mean);
        if (!is_needed && !budget.may_pay()) return PhotonPlan{};
        if (training == Training::careful) {
            if (!is_needed && !budget.pays()) return PhotonPlan{};
            plan.photons_per_pass = static_cast<uint32_t>(budget.photons());
            // On a mid-grey surface, a photon's peak is a tenth of that density.
            if (budget.level > 0) plan.radii.heavy_density = static_cast<float>(10 * ceiling_over_mean * budget.level);
            return plan;
        }
        const bool finds_nothing = round >= 3 && found->samples.empty() && plan.guide.boxes.size() == 1;
        if (found->is_sound() || finds_nothing || round + 1 == brief.most_rounds) training = Training::careful;
        plan.guide = train_guide(std::move(found->samples), brief.photons, training);
    }
}

}  // namespace tintype
