#include "viewer/files/recovery.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "checkpoint/file.h"
#include "core/files.h"
#include "core/platform/process.h"
#include "core/text.h"
#include "viewer/workspace/wording.h"

namespace tintype::viewer {
namespace {

constexpr std::string_view prefix = "running-";

/// Whether it is the checkpoint of a process that is gone.
bool is_leftover(const fs::path& file) {
    const std::string stem = file.stem().string();
    if (!stem.starts_with(prefix) || file.extension() != ".exr") return false;
    const std::string numbers = stem.substr(prefix.size());
    const std::optional<int64_t> owner = parse_integer(numbers.substr(0, numbers.find('-')));
    return owner && (*owner == process_id() || !process_exists(*owner));
}

void write_checkpoint(const fs::path& file, const Capture& capture, const SaveOrder& order) {
    fs::create_directories(file.parent_path());
    save(file, capture.accumulation, recipe_of(order, capture.film), {.quick = true});
}

SaveOrder order_for(const SceneFacts& facts, EditedScene scene, const Look& look, const SaveChoices& choices) {
    SaveOrder order{.recipe = facts.recipe, .scene = std::move(scene), .closed = facts.closed};
    order.recipe.look = look;
    order.recipe.layers = choices.layers;
    return order;
}

}  // namespace

Recovery::Recovery(const fs::path& preferences, double interval)
    : preferences_(preferences), folder_(preferences.parent_path() / "recovery"), interval_(interval) {}

Recovery::~Recovery() {
    writing_.reset();
    if (preserved_ || rendering_failed_ || std::uncaught_exceptions() > 0) return;
    for (const auto& [id, checkpoint] : checkpoints_) {
        if (!checkpoint.lost) try_to_remove(checkpoint.file);
    }
}

void Recovery::offer_leftovers(Workspace& workspace) const {
    if (preferences_.empty() || !is_folder(folder_)) return;
    try {
        const std::vector<fs::path> files(fs::directory_iterator(folder_), {});
        for (const fs::path& file : files) {
            if (!is_leftover(file)) continue;
            const fs::path kept = NewName(file.parent_path(), "recovered", ".exr").with(".exr");
            fs::rename(file, kept);
            const std::string message = "A viewer ended without saving. Ctrl+O lists its render, " + kept.string();
            print_outcome({message});
            workspace.state.notice = {.text = message, .expires = 60};
            change_preferences(preferences_, [&](Preferences& preferences) { add_recent(preferences, kept); });
        }
    } catch (const std::exception& error) {
        workspace.report_error(message_of(error));
    }
}

void Recovery::update(Workspace& workspace) {
    rendering_failed_ = workspace.status().activity == Activity::failed;
    if (writing_ && writing_->ready()) finish(workspace);
    if (writing_) return;
    remove_saved(workspace);
    start_next(workspace, workspace.status().activity == Activity::rendering ? interval_ : 0);
}

void Recovery::preserve(Workspace& workspace) {
    preserved_ = true;
    if (writing_) finish(workspace);
    while (start_next(workspace, 0)) finish(workspace);
}

bool Recovery::is_due(const Workspace& workspace, const FilmStatus& film, double interval) const {
    const auto written = checkpoints_.find(film.render_id);
    const double at_risk =
        film.progress.seconds - (written != checkpoints_.end() ? written->second.seconds : film.relit_after);
    return at_risk > interval && workspace.unsaved_seconds(film);
}

/// Returns whether a checkpoint was due. The interval is for the render on show.
bool Recovery::start_next(Workspace& workspace, double interval) {
    if (preferences_.empty()) return false;
    const ViewerState& state = workspace.state;
    for (const KeptRender& render : workspace.kept()) {
        if (!is_due(workspace, render.film, 0)) continue;
        start(render.film, render.capture,
              order_for(render.scene, render.editor->snapshot(render.view.edits), render.view.look, state.saving),
              workspace);
        return true;
    }
    RenderThread& renderer = workspace.render();  // first, since that may leave the film
    const FilmStatus* film = workspace.live_film();
    if (rendering_failed_ || film == nullptr || !is_due(workspace, *film, interval)) return false;
    start(*film, renderer.capture(), order_for(state.scene, workspace.editor()->snapshot(), state.look, state.saving),
          workspace);
    return true;
}

void Recovery::start(const FilmStatus& film, std::shared_future<Capture> capture, SaveOrder order,
                     const Workspace& workspace) {
    if (!checkpoints_.contains(film.render_id)) checkpoints_.emplace(film.render_id, Checkpoint{free_name()});
    Checkpoint& checkpoint = checkpoints_.at(film.render_id);
    checkpoint.seconds = film.progress.seconds;
    writing_.emplace([file = checkpoint.file, capture = std::move(capture),
                      order = std::move(order)] { write_checkpoint(file, capture.get(), order); },
                     workspace.wake());
}

void Recovery::finish(Workspace& workspace) {
    try {
        writing_->take();
    } catch (const std::exception& error) {
        if (!std::exchange(has_warned_, true))
            workspace.report_error(fmt::format("no checkpoint: {}", message_of(error)));
    }
    writing_.reset();
}

/// The file of a render that the workspace has let go of goes too, if a saved EXR has all its samples.
void Recovery::remove_saved(const Workspace& workspace) {
    for (auto entry = checkpoints_.begin(); entry != checkpoints_.end();) {
        auto& [id, checkpoint] = *entry;
        checkpoint.lost =
            workspace.status().film.render_id != id && std::ranges::count(workspace.kept(), id, &KeptRender::id) == 0;
        if (checkpoint.lost && workspace.saved_seconds(id) >= checkpoint.seconds) {
            try_to_remove(checkpoint.file);
            entry = checkpoints_.erase(entry);
        } else {
            ++entry;
        }
    }
}

fs::path Recovery::free_name() const {
    for (int number = 1;; ++number) {
        fs::path file =
            folder_ / fmt::format("{}{}{}.exr", prefix, process_id(), number > 1 ? fmt::format("-{}", number) : "");
        if (std::ranges::none_of(checkpoints_, [&](const auto& entry) { return entry.second.file == file; }))
            return file;
    }
}

}  // namespace tintype::viewer
