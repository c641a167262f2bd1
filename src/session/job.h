#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "checkpoint/recipe.h"
#include "core/error.h"
#include "render/engine.h"
#include "session/noise_forecast.h"
#include "session/video.h"

// One image, rendered to its target and saved, with checkpoints on the way. Nothing here prints.

namespace tintype {

class FilmWriter;

inline constexpr double default_checkpoint_seconds = 60;

struct Job {
    Recipe recipe;  // its target says when to stop, and its `seconds` count towards a limit on time
    RenderSettings settings;
    std::optional<OtherView> motion_to;  // for that layer
    std::vector<fs::path> outputs;       // at least one
    std::vector<fs::path> inputs;        // the scene's files, which no output may replace

    std::optional<double> checkpoint_seconds = default_checkpoint_seconds;  // unset, only an interruption is saved
    double video_rate = default_video_rate;  // for a sequence, whose outputs may be videos
    int denoising_gpu = 0;                   // see DenoiserOptions::cuda_device
    bool snapshots = false;                  // also saves at 1, 2, 4, ... samples, under each output's snapshot_name
    bool unfinished_pictures = true;         // an interruption writes every output, and not only the checkpoint
    bool renews_checkpoint = false;          // brings it up to date at the end, even if the timer wrote none
    bool overwrite = false;                  // replaces even a long render, which is otherwise moved aside
};

struct JobProgress {
    uint32_t frame = 0, frames = 1;  // of a sequence; the first is frame 0
    double fraction = 0;             // of the whole job or sequence
    uint32_t samples = 0;            // a pixel, of this frame
    double samples_per_second = 0;   // over all pixels
    double seconds = 0;              // since this run of the job or sequence began
    std::optional<NoiseReading> noise;
    std::optional<double> seconds_left;
};

/// Any of these may be empty. All but `cancelled` are called on the thread that runs the job.
struct JobWatcher {
    Cancelled cancelled;  // once true, it stays so
    std::function<void(const JobProgress&)> progress;
    std::function<void(const Problem&)> warning;
    std::function<void(const fs::path&)> checkpointed;    // after each one on the timer
    std::function<void(const std::string&)> moved_aside;  // with RenderKeeper's line

    bool is_cancelled() const { return cancelled && cancelled(); }
    void warn(const Problem& problem) const {
        if (warning) warning(problem);
    }
};

struct JobResult {
    Progress progress;
    std::optional<Noise> noise;
    std::vector<fs::path> saved;         // outputs and snapshots
    std::optional<fs::path> checkpoint;  // the newest EXR of these samples that this run wrote
    std::vector<Problem> failures;       // of the device, the denoiser or a file
    bool interrupted = false;

    bool finished() const { return !interrupted && failures.empty(); }
};

/// The numbers of the samples that the recipe asks of one job: its shard's, or all of them.
SampleRange samples_wanted(const Recipe& recipe);

/// What the job's film has to gather.
FilmLayers film_layers_for(const Job& job);

/// Throws Error if `file` is one of the job's inputs.
void check_is_no_input(const fs::path& file, const Job& job);

/// Throws Error if a file of the job cannot be written, or is one of its inputs.
void check_outputs(const Job& job);

/// Restarts `engine`, or continues `start`, which is of the same scene and settings. Checkpoints go to the
/// checkpoint_name of the outputs; one that was written is brought up to date at the end. It throws Error only before
/// the first sample: after that, whatever goes wrong is in the result, and what can still be saved is.
JobResult run_job(Engine& engine, const Job& job, const JobWatcher& watcher,
                  std::optional<Accumulation> start = std::nullopt);

/// The same with a writer that outlives the job, so that a sequence starts its denoiser once.
JobResult run_job(Engine& engine, const Job& job, const JobWatcher& watcher, std::optional<Accumulation> start,
                  FilmWriter& writer);

}  // namespace tintype
