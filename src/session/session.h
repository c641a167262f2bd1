#pragma once

#include "render/renderer.h"
#include "session/stopping.h"

namespace tintype {

/// Drives an engine to the limits that it is given. Every front end renders through one, on a single thread.
class Session {
public:
    /// `engine` has been restarted or resumed. The work in `earlier` counts as this session's, its time included.
    explicit Session(Engine& engine, const Progress& earlier = {}) : engine_(engine), earlier_(earlier) {}

    /// Adds batches until it is finished or cancelled.
    void run(const StopLimits& limits, const Cancelled& cancelled = {}, const std::function<void()>& after_batch = {});

    /// Adds one batch, unless it is finished. The limits may differ from call to call.
    void advance(const StopLimits& limits, const Cancelled& cancelled = {});

    bool finished(const StopLimits& limits) const { return is_finished(limits, progress(), noise_); }
    Progress progress() const;

    /// Also adds the reading to the forecast. With a limit on noise, every batch does that.
    std::optional<Noise> measure_noise();
    const NoiseForecast& forecast() const { return forecast_; }

private:
    Engine& engine_;
    Progress earlier_;
    double seconds_ = 0;
    std::optional<Noise> noise_;
    NoiseForecast forecast_;
};

/// Renders `samples` a pixel and returns the film.
Accumulation render(const Scene& scene, const RenderSettings& settings, uint32_t samples, const DeviceInfo& device,
                    TracerKind tracer = TracerKind::fastest);

}  // namespace tintype
