#pragma once

#include <optional>

#include "frames/job.h"
#include "render/noise_forecast.h"

namespace tintype {

/// Turns a target of samples, time and noise into a limit on samples, and says how far off that is. Whichever is
/// reached first, the render ends on a whole pass.
class FinishLine {
public:
    /// `start` is the film before this run, which earlier ones spent `recipe.seconds` on.
    FinishLine(const Recipe& recipe, const Progress& start);

    /// `seconds` are this run's. `noise_percent` is unset if it has not just been measured.
    void update(const Progress& progress, double seconds, std::optional<double> noise_percent);

    /// The render is over when it has this many samples. It only ever falls.
    uint32_t limit() const { return limit_; }

    /// How far to go before the next update: no farther than the noise is expected to need.
    uint32_t next_stop() const;

    JobProgress status() const;

private:
    std::optional<double> seconds_left() const;

    std::optional<double> seconds_allowed_, noise_wanted_;
    uint32_t limit_;
    double first_samples_;

    Progress progress_;
    double seconds_ = 0;
    NoiseForecast forecast_;
    std::optional<NoiseReading> noise_;  // the last
};

}  // namespace tintype
