#include "render/guiding/guiding.h"

#include <algorithm>
#include <cmath>

#include "render/pilot_pixels.h"

namespace tintype {
namespace {

using namespace kernel;

constexpr uint64_t pilot_seed = 0x677569646500;
constexpr uint32_t last_epoch = GuidingEpochs::count - 1;

// Of a round, in paths. A verdict of `does_not_pay` needs a `telling` one, or a hopeless result.
constexpr double smallest_round = 1 << 13, telling_round = 1 << 17, largest_round = 1 << 19;
static_assert(largest_round * TrainingVertex::per_path <= FixedPointSum<0>::most_terms);

// A few fireflies can decide a trial. If the first is not clear, the next epoch holds another. From a wild one, only a
// vast gain is believed.
constexpr double doubt_of_a_clear_trial = 0.15, doubt_of_a_wild_trial = 0.4;

// A guided vertex takes longer than its rays show.
constexpr double least_gain = 1.12;

/// From this gain on, a small image is worth more training than its share.
constexpr double handsome_gain = 1.7;

/// An image with fewer pixels gets no more training than its share, by default.
constexpr double fewest_pixels = 1 << 13;

/// A GPU traces about so many paths in the time that the many small launches of an epoch's pilots take.
constexpr uint64_t paths_worth_a_pilot = 1 << 23;

bool is_believed(const Gain& gain) {
    if (!(gain.doubt < doubt_of_a_wild_trial)) return gain.factor > least_gain * std::exp(3 * gain.doubt);
    return gain.factor > least_gain * (1 + 0.4 * std::sqrt(smallest_round / gain.paths));
}

}  // namespace

Guiding::Guiding(Wavefront& wavefront, Caustics& caustics) : wavefront_(wavefront), caustics_(caustics) {
    while (fields_.size() < GuidingEpochs::count) fields_.emplace_back(device_);
}

void Guiding::restart(const RenderSettings& settings) {
    if (settings_ == settings) return;
    settings_ = settings;
    start_over();
}

void Guiding::start_over() {
    lessons_ = {};
    learner_.forget();
    splitting_.forget();
}

/// The paths of each round of an epoch. Together they are a small share of the samples up to the epoch's end.
std::vector<uint32_t> Guiding::rounds_for(uint32_t epoch, bool pays_well) const {
    std::vector<double> passes[GuidingEpochs::count] = {{}, {0.0625, 0.125, 0.25}, {1, 1}, {2, 2}, {2, 2, 2, 2}};
    const double pixels = static_cast<double>(settings_->resolution.x) * settings_->resolution.y;
    const bool trains_more = pays_well && 4 * pixels <= telling_round;
    if (trains_more) passes[epoch].assign(passes[epoch].size() + 1, 2.25 * passes[epoch].back());
    const double fewest = settings_->guiding == GuidingMode::on || pixels >= fewest_pixels ? smallest_round : 0;
    std::vector<uint32_t> rounds;
    for (const double share : passes[epoch]) {
        const double paths = std::clamp(share * pixels, fewest, largest_round);
        if (paths >= smallest_round) rounds.push_back(static_cast<uint32_t>(paths) / Trial::samples * Trial::samples);
    }
    return rounds.size() > 1 ? rounds : std::vector<uint32_t>{};  // the first only prepares for the others
}

/// Whose samples may be guided. Training for it begins with the rounds of those before it.
uint32_t Guiding::first_epoch() const {
    const bool waits = settings_->guiding == GuidingMode::automatic && !device_.is_host();
    const uint64_t pixels = static_cast<uint64_t>(settings_->resolution.x) * settings_->resolution.y;
    uint32_t epoch = 1;
    for (; epoch < last_epoch; ++epoch) {
        const uint32_t samples = GuidingEpochs::first_sample_of(epoch + 1) - GuidingEpochs::first_sample_of(epoch);
        if (!rounds_for(epoch, false).empty() && (!waits || pixels * samples >= paths_worth_a_pilot)) break;
    }
    return epoch;
}

uint32_t Guiding::first_trained_sample() const {
    return settings_->guiding == GuidingMode::off ? UINT32_MAX : GuidingEpochs::first_sample_of(first_epoch());
}

bool Guiding::prepare(const ResidentScene& scene, LaunchParams& params, uint32_t last_sample,
                      const Cancelled& cancelled) {
    if (params.guiding_lead + last_sample < first_trained_sample()) return true;
    const uint32_t wanted = GuidingEpochs::epoch_of(params.guiding_lead + last_sample);
    for (; lessons_.epoch <= wanted; ++lessons_.epoch, lessons_.round = 0) {
        // Light that is hard to find may take more than the first rounds to learn, so a long render tries again.
        if (lessons_.verdict == Verdict::does_not_pay && lessons_.epoch < last_epoch) continue;
        try {
            if (!train_epoch(scene, params, cancelled)) return false;
        } catch (const Error&) {
            start_over();  // a round that was half learnt cannot be taken again
            throw;
        }
        if (lessons_.verdict != Verdict::pays) continue;
        std::ranges::fill(std::span(lessons_.epochs.fields).subspan(std::max(lessons_.epoch, first_epoch())),
                          lessons_.latest);
        for_samples_.upload({&lessons_.epochs, 1});
    }
    if (lessons_.verdict == Verdict::does_not_pay || lessons_.epoch > last_epoch) store_.release();
    params.guiding = lessons_.epochs.fields[wanted].cells != nullptr ? for_samples_.data() : nullptr;
    return true;
}

bool Guiding::train_epoch(const ResidentScene& scene, LaunchParams params, const Cancelled& cancelled) {
    const GuidingMode mode = settings_->guiding;
    const std::vector<uint32_t> rounds = rounds_for(lessons_.epoch, lessons_.pays_well);
    if (rounds.empty()) return true;

    // Pilot paths gather no photons, so roulette would learn to end the very paths that find those.
    const uint32_t first_sample = std::max(GuidingEpochs::first_sample_of(lessons_.epoch), first_trained_sample());
    const PhotonPlan* plan = caustics_.plan_for(scene, params, std::nullopt, first_sample, cancelled);
    if (plan == nullptr) return false;
    if (plan->photons_per_pass > 0 && mode == GuidingMode::automatic) return true;
    params.ceilings = plan->ceilings;

    const auto round = [&](uint32_t index, bool trains) {
        return Round{8 * lessons_.epoch + index, rounds[index], trains};
    };
    for (store_.reserve(rounds.back()); lessons_.round < rounds.size(); ++lessons_.round) {
        const std::optional<Trial> trial = trace(scene, params, round(lessons_.round, true), cancelled);
        if (!trial) return false;
        learn(*trial);
    }
    if (plan->photons_per_pass == 0 && !settings_->adaptive) consider_splitting(params.resolution);
    if (mode == GuidingMode::on) lessons_.verdict = Verdict::pays;
    if (lessons_.verdict == Verdict::pays) return true;

    const std::optional<Trial> plain = trace(scene, params, round(lessons_.round - 1, false), cancelled);
    if (!plain) return false;
    judge(*plain, rounds.back());
    return true;
}

/// Compares the last round, of so many `paths`, with the same paths unguided. Few paths can promise a gain by chance,
/// so trials that are too small to decide alone are also judged together.
void Guiding::judge(const Trial& plain, uint32_t paths) {
    const Trial& guided = lessons_.trial;
    const Gain own{guided.mean > 0 ? plain.cost() / guided.cost() : 0, std::hypot(guided.doubt, plain.doubt), paths};
    const bool is_clear = lessons_.epoch > 1 || own.doubt < doubt_of_a_clear_trial;
    const bool is_hopeless = lessons_.epoch > 1 && own.factor * std::exp(2 * own.doubt) < least_gain;
    if ((paths >= telling_round && is_clear) || is_hopeless) lessons_.verdict = Verdict::does_not_pay;
    lessons_.gain = pooled(lessons_.gain, own);
    if (!is_believed(own) && !is_believed(lessons_.gain)) return;
    lessons_.verdict = Verdict::pays;
    lessons_.pays_well = own.factor > handsome_gain;
}

std::optional<Trial> Guiding::trace(const ResidentScene& scene, LaunchParams params, Round round,
                                    const Cancelled& cancelled) {
    constexpr uint32_t most_measured = 1 << 14;  // pixels
    const uint32_t count = round.paths / Trial::samples, measured = std::min(count, most_measured);
    const std::vector<ListedPixel> pixels =
        scatter_pixels({{0, 0}, params.resolution}, params.resolution.x, count, Trial::samples, round.number);
    GuidingEpochs always;
    std::ranges::fill(always.fields, round.trains ? lessons_.latest : GuidingField{});
    params.seed = pilot_seed + round.number;
    params.guiding = for_pilot_.upload({&always, 1});
    pixels_.upload(pixels);
    if (round.trains) store_.begin_round(round.paths);

    Tally tally{};
    std::vector<Aligned4> results(size_t{measured} * Trial::samples);
    const uint32_t at_a_time = round.trains ? store_.paths_of_a_part() / Trial::samples : count;
    for (uint32_t first = 0; first < count; first += at_a_time) {
        params.batch = {first, std::min(at_a_time, count - first), 0, Trial::samples, pixels_.data()};
        params.training = round.trains ? store_.begin_part() : nullptr;
        const std::optional<Tally> own = wavefront_.trace_paths(scene, params, cancelled);
        if (!own) return std::nullopt;
        tally += *own;
        const std::span<const Aligned4> found(wavefront_.radiance().data(), params.batch.size());
        if (round.trains) store_.end_part(found);
        const std::span unread = std::span(results).subspan(size_t{std::min(first, measured)} * Trial::samples);
        device_.copy(unread.data(), found.data(), std::min(unread.size_bytes(), found.size_bytes()));
    }
    return measure_trial(std::span(pixels).first(measured), results, params.resolution, tally, round.paths);
}

void Guiding::consider_splitting(glm::uvec2 size) {
    if (lessons_.has_planned_splitting || lessons_.pixels.size() < pixels_to_plan_splitting) return;
    lessons_.has_planned_splitting = true;
    if (const std::optional<SplitPlan> plan = plan_splitting(lessons_.pixels, size))
        splitting_.follow(*plan, std::max(GuidingEpochs::first_sample_of(lessons_.epoch), first_trained_sample()));
}

void Guiding::learn(const Trial& trial) {
    lessons_.trial = trial;
    if (!lessons_.has_planned_splitting) std::ranges::copy(trial.pixels, std::back_inserter(lessons_.pixels));
    GuidingField& latest = lessons_.latest;
    const bool is_first = latest.cells == nullptr;
    const float mean = is_first ? static_cast<float>(trial.mean) : latest.mean;  // which stays the unit of radiance
    if (!std::isnormal(mean)) return;

    // Roulette would spare every path in an image that has no noise at all.
    const auto noise = static_cast<float>(std::sqrt(trial.variance + 0.01));
    const float steady_noise = is_first ? noise : (noise + latest.noise) / 2;
    latest = learner_.learn(store_, mean, fields_[lessons_.epoch]);
    latest.noise = steady_noise;
}

}  // namespace tintype
