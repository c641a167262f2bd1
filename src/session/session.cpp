#include "session/session.h"

#include <algorithm>
#include <cmath>

#include "core/stopwatch.h"

namespace tintype {

void Session::run(const StopLimits& limits, const Cancelled& cancelled, const std::function<void()>& after_batch) {
    if (limits.noise_percent) measure_noise();
    while (!finished(limits) && !(cancelled && cancelled())) {
        advance(limits, cancelled);
        if (after_batch) after_batch();
    }
}

void Session::advance(const StopLimits& limits, const Cancelled& cancelled) {
    const Stopwatch clock;
    const Progress before = progress();
    double limit = sample_limit(limits, before, noise_);
    // A batch goes no farther than the noise is expected to need, but far enough not to creep up on it.
    if (const auto expected = limits.noise_percent ? forecast_.samples_for(*limits.noise_percent) : std::nullopt) {
        limit = std::min(limit, std::max(1.02 * before.samples_taken() + 1, std::ceil(*expected)));
    }
    engine_.advance(static_cast<uint32_t>(limit), cancelled);
    noise_.reset();
    const double tracing = clock.seconds();
    if (progress().paths > before.paths) seconds_ += tracing;
    if (!limits.noise_percent) return;
    measure_noise();
    seconds_ += clock.seconds() - tracing;
}

Progress Session::progress() const {
    Progress now = engine_.progress();
    now.seconds = seconds_;
    now.add_work(earlier_);
    return now;
}

std::optional<Noise> Session::measure_noise() {
    noise_ = engine_.noise();
    if (const Progress now = progress(); noise_) forecast_.add(reading_of(*noise_, now));
    return noise_;
}

Accumulation render(const Scene& scene, const RenderSettings& settings, uint32_t samples, const DeviceInfo& device,
                    TracerKind tracer) {
    Renderer renderer(scene, device, tracer);
    renderer.restart(settings);
    Session(renderer).run({.samples = std::min(samples, max_samples_per_pixel)});
    return renderer.accumulation();
}

}  // namespace tintype
