#include "session/sequence.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "checkpoint/differences.h"
#include "checkpoint/file.h"
#include "checkpoint/keeper.h"
#include "core/files.h"
#include "core/stopwatch.h"
#include "import/edit_files.h"
#include "scene/edit/apply_edits.h"
#include "session/film_writer.h"
#include "session/ledger.h"
#include "session/names.h"

namespace tintype {
namespace {

/// Whether the samples in `file` are a beginning of `job`.
bool can_continue(const fs::path& file, const Job& job) {
    const std::optional<Checkpoint> saved = read_checkpoint_header(file);
    if (!saved) return false;
    const Recipe &had = saved->recipe, &wanted = job.recipe;
    return had.shard == wanted.shard && (!had.shard || had.target.samples == wanted.target.samples) &&
           is_same_render(*saved, job.recipe, job.settings);
}

std::optional<Checkpoint> find_beginning(const Job& job) {
    const fs::path file = checkpoint_name(job.outputs);
    try {
        return is_present(file) && can_continue(file, job) ? std::optional(read_checkpoint(file)) : std::nullopt;
    } catch (const Error&) {
        return std::nullopt;  // a damaged frame is rendered anew
    }
}

void add_to(JobResult& total, JobResult frame) {
    frame.progress.add_work(total.progress);
    if (total.noise) {
        const Noise own = frame.noise.value_or(Noise{});
        frame.noise = {std::max(own.percent, total.noise->percent),
                       std::max(own.blur_percent, total.noise->blur_percent)};
    }
    total.saved.insert(total.saved.end(), frame.saved.begin(), frame.saved.end());
    frame.saved = std::move(total.saved);
    total = std::move(frame);
}

class Sequence {
public:
    Sequence(uint32_t count, const JobWatcher& watcher) : watcher_(watcher), result_{.frames = count} {}

    SequenceResult complete(const std::function<Frame(uint32_t)>& plan) {
        JobResult& total = result_.total;
        for (uint32_t number = 0; number < result_.frames && total.finished(); ++number) {
            if (watcher_.is_cancelled()) {
                total.interrupted = true;
            } else if (const std::optional<Problem> problem = problem_from([&] { make(plan(number), number); })) {
                total.failures.push_back(*problem);
            }
        }
        if (total.finished() && source_) make_videos();
        if (source_) try_to_remove(source_->frames.parent_path());  // if it is empty
        return std::move(result_);
    }

private:
    void make(Frame frame, uint32_t number) {
        Job& job = frame.job;
        take_videos(job);
        if (number == 0) begin(job);
        for (fs::path& output : job.outputs) output = frame_name(output, number);
        if (ledger_->has_finished(job)) {
            ++result_.skipped;
            return;
        }

        std::optional<Accumulation> start;
        if (std::optional<Checkpoint> beginning = find_beginning(job)) {
            job.recipe.seconds = beginning->recipe.seconds;
            start = std::move(beginning->accumulation);
        } else {
            warn_of_replacing(job);
        }
        job.unfinished_pictures = false;

        JobResult done = run_job(frame.renderer(), job, watcher_of(number), std::move(start), *writer_);
        if (done.finished() && done.noise == Noise{}) warn_of_blank(job);
        add_to(result_.total, std::move(done));
        if (result_.total.finished()) close(job);
    }

    /// Has the job write their frames instead.
    void take_videos(Job& job) {
        if (!source_) std::ranges::copy_if(job.outputs, std::back_inserter(videos_), is_video);
        if (std::erase_if(job.outputs, is_video) == 0) return;
        source_ = {frames_of_video(videos_.front()), result_.frames, job.video_rate, job.settings.transparent};
        std::error_code reported_by_saving;
        fs::create_directory(source_->frames.parent_path(), reported_by_saving);
        job.outputs.push_back(source_->frames);
    }

    void make_videos() {
        JobResult& total = result_.total;
        const fs::path folder = source_->frames.parent_path();
        std::erase_if(total.saved, [&](const fs::path& file) { return file.parent_path() == folder; });
        for (const fs::path& video : videos_) {
            const std::optional<Problem> problem = problem_from([&] { encode_video(video, *source_); });
            problem ? total.failures.push_back(*problem) : total.saved.push_back(video);
        }
        if (!total.finished()) return;
        for (uint32_t number = 0; number < result_.frames; ++number) try_to_remove(frame_name(source_->frames, number));
        if (ledger_->file().parent_path() == folder) try_to_remove(ledger_->file());
    }

    void begin(const Job& job) {
        const fs::path& output = job.outputs.front();
        writer_.emplace(DenoiserOptions{.cuda_device = job.denoising_gpu});
        ledger_.emplace(output);
        if (const fs::path beyond = frame_name(output, result_.frames); is_present(beyond)) {
            watcher_.warn({beyond.string(), "this frame is left over from a longer sequence",
                           "remove it and those after it before making a film"});
        }
    }

    void warn_of_replacing(const Job& job) {
        const auto present = std::ranges::find_if(job.outputs, is_present);
        if (warned_of_replacing_ || present == job.outputs.end()) return;
        warned_of_replacing_ = true;
        watcher_.warn({present->string(),
                       "this file, and any like it, is not a finished frame of this render and is replaced", ""});
    }

    /// A turntable in a room is apt to take the camera through a wall.
    void warn_of_blank(const Job& job) {
        if (std::exchange(warned_of_blank_, true)) return;
        watcher_.warn({job.outputs.front().string(), "this frame, and perhaps others, seems to be blank",
                       "if the camera has passed through a wall, turn it about a nearer point"});
    }

    /// A finished frame needs no checkpoint beside it, but one that another render left there may be wanted. So may
    /// a long one that was on its way to another target.
    void close(const Job& job) {
        ledger_->record(job);
        ++result_.rendered;
        const fs::path checkpoint = checkpoint_name(job.outputs);
        if (std::ranges::count(job.outputs, checkpoint) > 0) return;
        const std::optional<Checkpoint> saved = header_if_sound(checkpoint);
        const bool is_its_own =
            saved && is_same_render(*saved, job.recipe, job.settings) &&
            ((saved->recipe.target == job.recipe.target && saved->recipe.shard == job.recipe.shard) ||
             saved->recipe.seconds <= seconds_worth_keeping);
        if (is_its_own) try_to_remove(checkpoint);
        result_.total.checkpoint.reset();
    }

    JobWatcher watcher_of(uint32_t number) const {
        JobWatcher watcher = watcher_;
        if (!watcher_.progress) return watcher;
        watcher.progress = [this, number, before = clock_.seconds()](JobProgress status) {
            if (status.seconds_left) {
                const double frame_seconds = (before + status.seconds + *status.seconds_left) / (result_.rendered + 1);
                *status.seconds_left += frame_seconds * (result_.frames - number - 1);
            }
            status.frame = number;
            status.frames = result_.frames;
            status.fraction = (number + status.fraction) / result_.frames;
            status.seconds = clock_.seconds();
            watcher_.progress(status);
        };
        return watcher;
    }

    const JobWatcher& watcher_;
    SequenceResult result_;
    std::optional<Ledger> ledger_;
    std::optional<FilmWriter> writer_;
    std::vector<fs::path> videos_;
    std::optional<VideoFrames> source_;  // of those
    Stopwatch clock_;
    bool warned_of_replacing_ = false, warned_of_blank_ = false;
};

}  // namespace

SequenceResult render_frames(uint32_t count, const std::function<Frame(uint32_t)>& plan, const JobWatcher& watcher) {
    return Sequence(count, watcher).complete(plan);
}

SequenceResult render_turntable(Renderer& renderer, const Job& job, const Turntable& turntable,
                                const JobWatcher& watcher) {
    const auto plan = [&](uint32_t number) {
        Frame frame{job, [&]() -> Renderer& { return renderer; }};
        frame.job.settings.camera = turntable_camera(job.settings.camera, turntable, number);
        frame.job.motion_to = {
            turntable_camera(job.settings.camera, turntable, (number + turntable.frames - 1) % turntable.frames)};
        frame.job.recipe.seconds = 0;
        return frame;
    };
    return render_frames(turntable.frames, plan, watcher);
}

SequenceResult render_spin(Renderer& renderer, const Job& job, const Turntable& turntable, SceneEdits edits,
                           const SceneVisitor& with_scene, const JobWatcher& watcher) {
    SceneEdits shown = edits;
    const double first_angle = edits.spin.angle, step = -360.0 / turntable.frames;
    const auto show = [&]() -> Renderer& {
        with_scene(edits, [&](const Scene& scene) {
            renderer.update(scene, changes_between(*scene.edited->parts, std::exchange(shown, edits), edits));
        });
        return renderer;
    };
    const auto plan = [&](uint32_t number) {
        const auto spun_to = [&](double place) {
            SceneEdits spun = edits;
            spun.spin = {first_angle + step * place, turntable.pivot, turntable.axis};
            return spun;
        };
        Frame frame{job, show};
        edits = spun_to(number);
        frame.job.recipe.seconds = 0;
        frame.job.recipe.source.edits = edits_text(edits);
        frame.job.recipe.fingerprint.loaded = {};  // which was the scene at rest
        if (!job.recipe.layers.contains(FilmLayer::motion)) return frame;

        std::shared_ptr<const Pose> before;
        with_scene(spun_to(number - 1.0),
                   [&](const Scene& scene) { before = std::make_shared<Pose>(pose_of(scene, false)); });
        with_scene(edits, [&](const Scene& scene) {
            frame.job.motion_to = {job.settings.camera, follow_points(scene.objects, before)};
        });
        return frame;
    };
    return render_frames(turntable.frames, plan, watcher);
}

SequenceResult render_views(Renderer& renderer, const Job& job, std::span<const Camera> views,
                            const JobWatcher& watcher) {
    const auto plan = [&](uint32_t number) {
        Frame frame{job, [&]() -> Renderer& { return renderer; }};
        frame.job.settings.camera = views[number];
        frame.job.settings.resolution = *views[number].resolution;
        frame.job.motion_to = {views[std::max(number, 1U) - 1]};
        return frame;
    };
    return render_frames(views.size(), plan, watcher);
}

double count_frames(double seconds, double frames_per_second) {
    constexpr double slack = 1e-3;  // of a frame: a file's times are rounded to floats
    return std::max(1.0, std::ceil(seconds * frames_per_second - slack));
}

}  // namespace tintype
