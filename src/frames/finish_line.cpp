#include "frames/finish_line.h"

#include <algorithm>
#include <cmath>

namespace tintype {

FinishLine::FinishLine(const Recipe& recipe, const Progress& start)
    : noise_wanted_(recipe.target.noise_percent),
      limit_(samples_wanted(recipe.target, 0).count),
      first_samples_(start.mean_samples),
      progress_(start) {
    if (recipe.target.seconds) seconds_allowed_ = *recipe.target.seconds - recipe.seconds;
}

void FinishLine::update(const Progress& progress, double seconds, std::optional<double> noise_percent) {
    progress_ = progress;
    seconds_ = seconds;
    if (noise_percent) {
        noise_ = {.seconds = seconds, .samples = progress.mean_samples, .percent = *noise_percent};
        forecast_.add(*noise_);
    }
    const bool out_of_time = seconds_allowed_ && seconds >= *seconds_allowed_;
    const bool clean = noise_wanted_ && noise_percent && *noise_percent <= *noise_wanted_ &&
                       progress.samples >= samples_to_trust_noise;
    if (out_of_time || clean) limit_ = std::min(limit_, std::max(progress.samples + (progress.mid_pass ? 1 : 0), 1U));
}

uint32_t FinishLine::next_stop() const {
    const std::optional<double> expected = noise_wanted_ ? forecast_.samples_for(*noise_wanted_) : std::nullopt;
    if (!expected) return limit_;
    const double least = progress_.samples + 1.0 + progress_.samples / 50.0;  // or it would creep up on the target
    return static_cast<uint32_t>(std::min<double>(limit_, std::max(least, std::ceil(*expected))));
}

std::optional<double> FinishLine::seconds_left() const {
    const double taken = progress_.mean_samples - first_samples_;
    if (taken <= 0) return std::nullopt;
    const auto seconds_to = [&](double samples) { return (samples - progress_.mean_samples) * seconds_ / taken; };

    std::optional<double> left;
    const auto consider = [&](double seconds) { left = std::min(left.value_or(seconds), seconds); };
    if (limit_ < max_samples_per_pixel) consider(seconds_to(limit_));
    if (seconds_allowed_) consider(*seconds_allowed_ - seconds_);
    if (const auto expected = noise_wanted_ ? forecast_.samples_for(*noise_wanted_) : std::nullopt) {
        consider(seconds_to(*expected));
    }
    // However short the time, the first pass is finished.
    return left ? std::optional(std::max({*left, seconds_to(1), 0.0})) : std::nullopt;
}

JobProgress FinishLine::status() const {
    JobProgress status{.samples = progress_.samples, .seconds = seconds_, .seconds_left = seconds_left()};
    if (noise_) status.noise_percent = noise_->percent;
    if (seconds_ <= 0) return status;
    status.samples_per_second = static_cast<double>(progress_.paths) / seconds_;
    if (status.seconds_left) {
        // At this run's pace, the samples of earlier ones stand for so much time.
        const double done = seconds_ * progress_.mean_samples / (progress_.mean_samples - first_samples_);
        status.fraction = done / (done + *status.seconds_left);
    }
    return status;
}

}  // namespace tintype
