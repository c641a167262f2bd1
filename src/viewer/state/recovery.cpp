#include "viewer/state/recovery.h"

#include <fmt/core.h>

#include <utility>

#include "checkpoint/file.h"
#include "core/platform.h"
#include "core/text.h"
#include "viewer/state/wording.h"

namespace tintype::viewer {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view prefix = "running-";

/// Whether it is the checkpoint of a process that is gone.
bool is_leftover(const fs::path& file) {
    const std::string stem = file.stem().string();
    if (!stem.starts_with(prefix) || file.extension() != ".exr") return false;
    const std::optional<int64_t> owner = parse_integer(stem.substr(prefix.size()));
    return owner && (*owner == process_id() || !process_exists(*owner));
}

void write_checkpoint(const fs::path& file, const Capture& capture, const SaveOrder& order) {
    Recipe recipe = recipe_of(order);
    recipe.seconds = capture.film.progress.seconds + (capture.film.resumed ? recipe.seconds : 0);
    fs::create_directories(file.parent_path());
    save(file, capture.accumulation, recipe, {.quick = true});
}

}  // namespace

Recovery::Recovery(const fs::path& preferences, double interval)
    : preferences_(preferences),
      file_(preferences.parent_path() / "recovery" / fmt::format("{}{}.exr", prefix, process_id())),
      interval_(interval) {}

Recovery::~Recovery() {
    writing_.reset();
    if (last_.serial == 0 || rendering_failed_ || std::uncaught_exceptions() > 0) return;
    std::error_code ignored;
    fs::remove(file_, ignored);
}

void Recovery::offer_leftovers(Session& session) const {
    if (std::error_code ignored; preferences_.empty() || !fs::is_directory(file_.parent_path(), ignored)) return;
    try {
        const std::vector<fs::path> files(fs::directory_iterator(file_.parent_path()), {});
        for (const fs::path& file : files) {
            if (!is_leftover(file)) continue;
            const fs::path kept = NewName(file.parent_path(), "recovered", ".exr").with(".exr");
            fs::rename(file, kept);
            const std::string message = "A viewer ended without saving. Ctrl+O lists its render, " + kept.string();
            print_outcome({message});
            session.state.notice = {.text = message, .expires = 60};
            change_preferences(preferences_, [&](Preferences& preferences) { add_recent(preferences, kept); });
        }
    } catch (const std::exception& error) {
        session.report_error(message_of(error));
    }
}

bool Recovery::is_due(const Session& session) const {
    const RenderStatus& status = session.status();
    if (preferences_.empty() || session.editor() == nullptr || !session.unsaved().render_seconds) return false;
    const double at_risk =
        status.film.progress.seconds - (status.film.serial == last_.serial ? last_.progress.seconds : 0);
    return at_risk > (status.activity == Activity::rendering ? interval_ : 0);
}

void Recovery::update(Session& session) {
    rendering_failed_ = session.status().activity == Activity::failed;
    if (writing_ && writing_->ready()) {
        try {
            writing_->take();
        } catch (const std::exception& error) {
            if (!std::exchange(has_warned_, true))
                session.report_error(fmt::format("no checkpoint: {}", message_of(error)));
        }
        writing_.reset();
    }
    if (writing_ || rendering_failed_ || !is_due(session)) return;

    last_ = session.status().film;
    SaveOrder order{.recipe = session.state.scene.recipe, .scene = session.editor()->snapshot()};
    order.recipe.look = session.state.look;
    order.recipe.layers = session.state.saving.layers;
    writing_.emplace([file = file_, film = session.render().capture(),
                      order]() mutable { write_checkpoint(file, film.get(), order); },
                     session.wake());
}

}  // namespace tintype::viewer
