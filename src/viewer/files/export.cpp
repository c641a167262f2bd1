#include "viewer/files/export.h"

#include <fmt/core.h>

#include "core/files.h"
#include "core/text.h"
#include "session/film_writer.h"
#include "session/sequence.h"
#include "viewer/workspace/readouts.h"

namespace tintype::viewer {
namespace {

Outcome outcome_of(const JobResult& result, const fs::path& folder, bool is_sequence) {
    if (!result.failures.empty()) return {describe(result.failures.front()), true};
    std::string message = result.interrupted ? "Cancelled. " : "";
    if (result.saved.empty()) {
        message += "No image was finished";
    } else if (is_sequence) {
        message += fmt::format("Saved {} in {}", counted(result.saved.size(), "file"), folder.string());
    } else {
        message += fmt::format("{} ({} spp)", list_saved(result.saved), result.progress.samples);
    }
    return {message};
}

SequenceResult turn(Renderer& renderer, const Job& job, const ExportOrder& order, const JobWatcher& watcher) {
    if (!order.spins_subject) return render_turntable(renderer, job, order.turntable, watcher);
    const EditedScene& scene = *order.save.scene;
    const auto with_scene = [&](const SceneEdits& edits, const auto& work) { scene.with(edits).use(work); };
    return render_spin(renderer, job, order.turntable, scene.edits(), with_scene, watcher);
}

Outcome render_and_save(const ExportOrder& order, const JobWatcher& watcher) {
    const SaveOrder& save = order.save;
    const bool is_video = order.output != TurntableOutput::frames,
               is_sequence = order.kind != SaveKind::image && !is_video;
    const std::string extension = !is_video                              ? extensions_of(save.format).front()
                                  : order.output == TurntableOutput::mp4 ? ".mp4"
                                                                         : ".webm";
    const NewName name(save.folder, save.scene_name, is_sequence ? "" : extension);
    if (is_video) check_video_path(name.with(extension));
    std::optional<Renderer> renderer;
    save.scene->use([&](const Scene& scene) { renderer.emplace(scene, order.device); });

    fs::path stem = name.with("");
    if (is_sequence) {
        fs::create_directory(stem);
        stem /= order.kind == SaveKind::turntable ? "frame" : "render";
    }
    const Job job{.recipe = recipe_of(save),
                  .settings = order.settings,
                  .outputs = is_video ? std::vector{name.with(extension)} : with_extensions(stem, save.format),
                  .snapshots = order.kind == SaveKind::snapshots};

    const JobResult result = order.kind == SaveKind::turntable ? turn(*renderer, job, order, watcher).total
                                                               : run_job(*renderer, job, watcher);
    if (std::error_code not_empty; is_sequence) fs::remove(name.with(""), not_empty);
    if (is_video && !result.finished())
        return outcome_of(result, frames_of_video(name.with(extension)).parent_path(), true);
    return outcome_of(result, name.with(""), is_sequence);
}

}  // namespace

Export::Export(ExportOrder order, const std::function<void()>& wake)
    : kind_(order.kind), thread_([this, order = std::move(order), wake] { return run(order, wake); }, wake) {}

Outcome Export::run(const ExportOrder& order, const std::function<void()>& wake) {
    const JobWatcher watcher{.cancelled = [&] { return cancelled_.load(); },
                             .progress =
                                 [&](const JobProgress& progress) {
                                     const std::scoped_lock lock(mutex_);
                                     progress_ = progress;
                                     wake();
                                 }};
    Outcome outcome;
    if (const auto problem = problem_from([&] { outcome = render_and_save(order, watcher); })) {
        outcome = {describe(*problem), true};
    }
    print_outcome(outcome);
    return outcome;
}

Work Export::work() const {
    const std::scoped_lock lock(mutex_);
    Work work{.title = kind_ == SaveKind::turntable   ? "Rendering a turntable"
                       : kind_ == SaveKind::snapshots ? "Rendering snapshots"
                                                      : "Rendering an image",
              .detail = cancelled_ ? "stopping" : "preparing"};
    if (!progress_ || cancelled_) return work;
    work.done = progress_->fraction;
    work.detail = format_count(progress_->samples) + " spp";
    if (progress_->frames > 1) work.detail = fmt::format("frame {} of {}", progress_->frame + 1, progress_->frames);
    if (progress_->seconds_left) work.detail += "  \u00b7  " + format_duration(*progress_->seconds_left) + " left";
    return work;
}

}  // namespace tintype::viewer
