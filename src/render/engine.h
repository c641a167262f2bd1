#pragma once

#include <functional>

#include "film/accumulation.h"
#include "kernel/tally.h"

namespace tintype {

/// Counts whole batches only.
struct Progress {
    uint32_t samples = 0;  // that every pixel has, resumed ones included; if adaptive, that they have on average
    // The work since the last restart or resume.
    uint64_t paths = 0;             // over all pixels; includes a partial pass
    uint64_t rejected_samples = 0;  // not finite, so dropped
    double seconds = 0;             // spent in `advance`
    kernel::Tally work{};           // where the rays and the time went

    double mean_samples = 0;      // all that the film holds, over its pixels
    uint32_t region_samples = 0;  // `samples`, plus the passes over a region
    bool mid_pass = false;        // a limit of `samples` + 1 would finish a pass that has begun
    bool catching_up = false;     // surface layers were switched on late, and `advance` has work whatever its limit
    bool misses_light = false;    // the scene has caustics that the render cannot find, and so its noise does not show
    bool guided = false;          // some of the paths since the last restart or resume were
    bool split = false;           // some of the samples since then were the mean of several paths

    uint64_t rays() const { return work.closest_hit_rays + work.shadow_rays; }

    /// What a limit on samples is compared with.
    uint32_t samples_taken() const { return std::max(samples, region_samples); }

    /// Whether `advance` has nothing left to do.
    bool reached(uint32_t sample_limit) const { return samples_taken() >= sample_limit && !catching_up; }

    void add_work(const Progress& more) {
        paths += more.paths;
        rejected_samples += more.rejected_samples;
        seconds += more.seconds;
        work += more.work;
        guided = guided || more.guided;
        split = split || more.split;
    }
};

/// Polled every few milliseconds, from any thread. An empty one never cancels.
using Cancelled = std::function<bool()>;

/// Whatever takes the samples of a render: one Renderer, or the ranks of a cluster. Failures throw Error.
class Engine {
public:
    virtual ~Engine() = default;

    /// Empties the film. This or `resume` must precede the first `advance`.
    virtual void restart(const RenderSettings& settings, const FilmLayers& layers = {}) = 0;

    /// As `restart`, but with the settings, samples and layers of `from`, and those of `layers` besides. Partial passes
    /// are finished first; new ones take the lowest numbers of the settings' seed that the film lacks.
    virtual void resume(const Accumulation& from, const FilmLayers& layers = {}) = 0;

    /// Until the next restart or resume, new passes take no number below `first_sample`. A shard is this, then
    /// `advance` up to the shard's count.
    virtual void seek(uint32_t first_sample) = 0;

    /// Adds one batch, unless Progress::reached(`sample_limit`), which it does not overshoot. If it is cancelled, the
    /// batch is dropped and the film stays as it was.
    virtual void advance(uint32_t sample_limit, const Cancelled& cancelled = {}) = 0;

    virtual Progress progress() const = 0;
    virtual Accumulation accumulation() const = 0;

    /// Unset below two samples, and if it is too soon to pay for another measurement.
    virtual std::optional<Noise> noise() const = 0;
};

}  // namespace tintype
