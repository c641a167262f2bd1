#pragma once

#include <functional>

#include "render/renderer.h"
#include "scene/edit/edits.h"
#include "session/job.h"
#include "session/turntable.h"

// Numbered frames. Running a sequence again skips the frames that it finished and continues one that it did not;
// files of the same names that another scene, view or setting made are rendered anew. Snapshots need no sequence: they
// are an option of a Job. An output may be a video, which is made once the last frame is finished.

namespace tintype {

inline constexpr uint32_t max_frames = 1'000'000;

struct SequenceResult {
    uint32_t frames = 0;
    uint32_t rendered = 0, skipped = 0;  // those finished by this run, and by earlier ones
    JobResult total;  // files, time and work are summed, noise is the worst, and the rest is the last frame's
};

struct Frame {
    Job job;                              // its outputs are the sequence's, without a number
    std::function<Renderer&()> renderer;  // not called for a frame that is skipped
};

/// `plan` is asked for each frame in turn. The sequence stops at an interruption or a failure, an Error from `plan`
/// included, and the result says which.
SequenceResult render_frames(uint32_t count, const std::function<Frame(uint32_t)>& plan, const JobWatcher& watcher);

/// Renders `job` from each place on the turntable. `renderer` holds the job's scene, and loses its film.
SequenceResult render_turntable(Renderer& renderer, const Job& job, const Turntable& turntable,
                                const JobWatcher& watcher);

/// Gives a scene the edits, and calls the function with it.
using SceneVisitor = std::function<void(const SceneEdits&, const std::function<void(const Scene&)>&)>;

/// The same, but the subject turns, and the camera and the lights stay. `renderer` holds the scene with `edits`.
SequenceResult render_spin(Renderer& renderer, const Job& job, const Turntable& turntable, SceneEdits edits,
                           const SceneVisitor& with_scene, const JobWatcher& watcher);

/// As `render_turntable`, from each of `views`, which have resolutions. A frame's motion leads to the one before it.
SequenceResult render_views(Renderer& renderer, const Job& job, std::span<const Camera> views,
                            const JobWatcher& watcher);

/// How many frames show an animation of `seconds`. The pose at its very end is left out, so that a loop plays evenly.
double count_frames(double seconds, double frames_per_second);

}  // namespace tintype
