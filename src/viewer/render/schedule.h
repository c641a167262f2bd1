#pragma once

#include "session/stopping.h"

// What the render thread should do next, as functions of plain data. Times are seconds on the thread's own clock.
//
// Every new view starts with a quick film, as coarse as it must be for one pass to take a frame's time. That pass is
// finished and shown even if the view has moved on, so a drag cannot starve the display. All other work on an old view
// is dropped at once. When the view rests, finer films follow, up to the full size.

namespace tintype::viewer {

/// How long a view must stay the same before it is refined.
inline constexpr double rest_seconds = 0.2;

/// The render since one restart.
struct FilmStatus {
    uint64_t serial = 0;     // counts restarts
    uint64_t render_id = 0;  // the serial of the film that began this render, which may have been kept since
    uint64_t view = 0;       // the Demand::view that it shows
    glm::ivec2 full_size{0};
    int divisor = 1;  // of each side
    bool quick = false;
    double started = 0;
    double relit_after = 0;  // the seconds of `progress` when its lights last changed
    Progress progress;
    std::optional<Noise> noise;  // a preview has none
    std::optional<PixelRegion> region;
    FilmLayers layers;
    bool kept = false;     // is, or was, a KeptRender
    bool resumed = false;  // began with the samples of a saved render
    bool closed = false;   // those of a ClosedRender, so it takes no more
    bool shown = false;

    glm::ivec2 size() const;
    bool is_preview() const { return divisor > 1; }
    bool has_picture() const { return progress.samples > 0; }
    uint32_t full_samples() const { return is_preview() ? 0 : progress.samples; }
    double samples_per_second() const;  // over all pixels
};

struct Demand {
    uint64_t view = 0;  // counts changes to the settings
    double changed = 0;
    StopLimits limits;
    bool paused = false;           // a new view still gets its first quick pass
    bool hidden = false;           // nobody is looking
    bool needs_full_pass = false;  // overrides both
};

/// Less than `rest_seconds` where a full-size pass is quicker than that, so little is lost if the view moves on.
double rest_for(const FilmStatus& film);

enum class Step { wait, start_quick, refine, advance };

Step next_step(const FilmStatus& film, const Demand& demand, double now);

bool is_finished(const StopLimits& limits, const FilmStatus& film);

/// The smallest divisor at which a pass is quick, leaning towards `previous` so that the picture does not flicker.
int quick_divisor(glm::ivec2 full_size, double paths_per_second, int previous);

/// What follows `divisor` at rest. On a slow device, a little more work spares the user a long look at a blur.
constexpr int finer_divisor(int divisor) { return divisor >= 6 ? divisor / 3 : 1; }

}  // namespace tintype::viewer
