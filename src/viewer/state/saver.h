#pragma once

#include <list>

#include "viewer/editing/editor.h"
#include "viewer/state/export.h"
#include "viewer/state/viewer_state.h"

namespace tintype::viewer {

/// The saves and the export that are under way, and what has been saved. The destructor finishes the saves and cancels
/// the export.
class Saver {
public:
    Saver(Device device, std::function<void()> wake) : device_(std::move(device)), wake_(std::move(wake)) {}

    /// `editor` is null while the first scene is being built.
    void save(std::future<Capture> film, SaveFormat format, const ViewerState& state, const Editor* editor);

    /// Renders what the Save tab asks for. There can be one export at a time.
    void start_export(const ViewerState& state, const Editor& editor);
    void cancel_export();

    /// Of those that have ended since the last call.
    std::vector<Outcome> take_outcomes();

    bool saving() const { return !saves_.empty(); }
    std::optional<Work> exporting() const { return export_ ? std::optional(export_->work()) : std::nullopt; }

    /// Of rendering that no file holds.
    double unsaved_seconds(const Film& film) const;

private:
    SaveOrder order_for(SaveFormat format, const ViewerState& state, const Editor* editor) const;

    const Device device_;
    const std::function<void()> wake_;
    Film last_saved_;
    std::list<Background<SavedFilm>> saves_;
    std::optional<Export> export_;
};

}  // namespace tintype::viewer
