#include "render/caustics/guide.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <span>

#include "render/compile/cumulative.h"

namespace tintype {
namespace {

using kernel::GuideBox;
constexpr int axes = kernel::PhotonNumbers::count;

double volume_of(const GuideBox& box) {
    return std::accumulate(std::begin(box.size.u), std::end(box.size.u), 1.0, std::multiplies());
}

bool is_in_lower_half(const GuideSample& sample, const GuideBox& box, int axis) {
    return sample.drawn.numbers.u[axis] < box.lower.u[axis] + box.size.u[axis] / 2;
}

/// Cuts the cube in halves, again and again.
class Trainer {
public:
    struct Leaf {
        GuideBox box;
        double chance;
    };

    Trainer(std::span<const GuideSample> samples, uint32_t emitted, Training training)
        : emitted_(emitted), training_(training) {
        for (const GuideSample& sample : samples) total_noise_ += sample.noise;
    }

    std::vector<Leaf> leaves;

    /// Appends the box's leaves, with chances that add up to 1, and returns its claim on the photons: the sum over the
    /// leaves of the root of their volume times the integral of the squared noise.
    double divide(const GuideBox& box, std::span<GuideSample> samples) {
        double sum = 0, squares = 0, integral = 0;
        for (const GuideSample& sample : samples) {
            sum += sample.noise;
            squares += sample.noise * sample.noise;
            integral += sample.noise * sample.noise * sample.drawn.density;
        }
        const std::optional<int> axis = choose_axis(box, samples, std::sqrt(squares));
        if (!axis) {
            leaves.push_back({box, 1});
            return std::sqrt(volume_of(box) * integral);
        }

        const auto upper =
            std::ranges::partition(samples, [&](const auto& one) { return is_in_lower_half(one, box, *axis); });
        GuideBox half = box;
        half.size.u[*axis] /= 2;
        const size_t first = leaves.size();
        const double lower_claim = divide(half, samples.first(samples.size() - upper.size()));
        const size_t middle = leaves.size();
        half.lower.u[*axis] += half.size.u[*axis];
        const double claim = lower_claim + divide(half, upper);

        // The fewer samples there are, and the more a few of them decide, the nearer the odds stay to even.
        const double doubt = training_ == Training::bold ? 0.3 : 4;
        const double evidence = std::sqrt(static_cast<double>(samples.size()) * sum * sum / squares);
        const double odds = (evidence * lower_claim / claim + doubt / 2) / (evidence + doubt);
        for (size_t i = first; i < leaves.size(); ++i) leaves[i].chance *= i < middle ? odds : 1 - odds;
        return claim;
    }

private:
    /// The axis whose halves differ most, if that is beyond chance. Otherwise a box is cut only if it has many samples,
    /// or one that is worth closing in on: first down to that sample's beam, and then along the aim.
    std::optional<int> choose_axis(const GuideBox& box, std::span<const GuideSample> samples, double deviation) const {
        constexpr size_t many = 48;
        constexpr float narrowest = 0x1p-18f;
        if (samples.empty() || volume_of(box) < 1e-14) return std::nullopt;
        std::optional<int> best;
        double greatest = 2.5 * deviation;
        for (int axis = 0; axis < axes; ++axis) {
            double difference = 0;
            for (const GuideSample& sample : samples)
                difference += is_in_lower_half(sample, box, axis) ? sample.noise : -sample.noise;
            if (std::abs(difference) <= greatest || box.size.u[axis] <= narrowest) continue;
            greatest = std::abs(difference);
            best = axis;
        }
        if (best) return best;

        const GuideSample& loudest = *std::ranges::max_element(samples, {}, &GuideSample::noise);
        const bool stands_out = training_ == Training::bold && loudest.noise > total_noise_ / many &&
                                volume_of(box) * loudest.drawn.density * emitted_ > 16;
        if (samples.size() < many && !stands_out) return std::nullopt;
        if (box.size.u[0] > 2 * loudest.beam_width && box.size.u[0] > narrowest) return 0;
        const int aim = box.size.u[1] >= box.size.u[2] ? 1 : 2;
        return box.size.u[aim] > narrowest ? std::optional(aim) : std::nullopt;
    }

    double emitted_, total_noise_ = 0;
    Training training_;
};

}  // namespace

Guide train_guide(std::vector<GuideSample> samples, uint32_t emitted, Training training) {
    constexpr double even_share = 0.1, least_chance = 0x1p-22;  // which rounding does not lose
    Guide guide;
    Trainer trainer(samples, emitted, training);
    trainer.divide(guide.boxes.front(), samples);

    guide.boxes.clear();
    std::vector<double> chances;
    for (const auto& [box, chance] : trainer.leaves) {
        guide.boxes.push_back(box);
        chances.push_back((1 - even_share) * chance + even_share * volume_of(box) + least_chance);
    }
    guide.chances.resize(chances.size() + 1);
    accumulate_weights(chances, guide.chances);
    return guide;
}

}  // namespace tintype
