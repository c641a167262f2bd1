#pragma once

#include <list>
#include <map>

#include "viewer/editing/editor.h"
#include "viewer/files/export.h"
#include "viewer/render/kept_renders.h"

namespace tintype::viewer {

/// The saves and the export that are under way, and what has been saved. The destructor finishes the saves and cancels
/// the export.
class Saver {
public:
    Saver(DeviceInfo device, std::function<void()> wake) : device_(std::move(device)), wake_(std::move(wake)) {}

    /// `render_id` is the film's, or 0 if it has yet to begin. `editor` is null while the first scene is being built.
    void save(std::future<Capture> film, uint64_t render_id, SaveFormat format, const ViewerState& state,
              const Editor* editor);
    void save(const KeptRender& render, SaveFormat format, const ViewerState& state);

    /// Renders what the Save tab asks for. There can be one export at a time.
    void start_export(const ViewerState& state, const Editor& editor);
    void cancel_export();

    /// Of those that have ended since the last call.
    std::vector<Outcome> take_outcomes();

    /// Waits for the EXRs of renders that had begun when they were asked for.
    void wait_for_renders() const;

    bool saving() const { return !saves_.empty(); }
    std::optional<Work> exporting() const { return export_ ? std::optional(export_->work()) : std::nullopt; }

    /// Whether an EXR of that render is being written.
    bool saving(uint64_t render_id) const;

    /// Of Progress::seconds, those that an EXR of that render holds. Unset if none has been saved.
    std::optional<double> saved_seconds(uint64_t render_id) const;

private:
    struct Save {
        uint64_t render_id;  // 0 unless it writes an EXR of a render that has begun
        Background<SavedFilm> writing;
    };

    SaveOrder order_for(SaveFormat format, const ViewerState& state, const SceneFacts& scene, const Look& look,
                        std::optional<EditedScene> edited) const;
    void start(std::shared_future<Capture> film, uint64_t render_id, SaveOrder order);

    const DeviceInfo device_;
    const std::function<void()> wake_;
    std::map<uint64_t, double> saved_seconds_;
    std::list<Save> saves_;
    std::optional<Export> export_;
};

}  // namespace tintype::viewer
