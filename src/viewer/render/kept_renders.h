#pragma once

#include <deque>

#include "session/noise_forecast.h"
#include "viewer/editing/editor.h"
#include "viewer/workspace/viewer_state.h"

namespace tintype::viewer {

/// What the user had chosen of one scene at one moment.
struct ViewChoices {
    RenderSettings settings;
    SceneEdits edits;
    CameraRig rig;
    size_t chosen_camera = 0;
    bool resolution_fixed = false;
    Look look;
    Zoom zoom;
    std::optional<Rect> region;
};

/// `editor` is null while the first scene is being built.
ViewChoices choices_of(const ViewerState& state, const Editor* editor);

/// All of it but the edits. The render keeps the view's size, whatever the window's.
void show_view(ViewerState& state, const ViewChoices& view);

/// A long render that was restarted. It holds its scene as that was loaded, so it comes back whatever has become of
/// the files.
struct KeptRender {
    FilmStatus film;
    std::shared_future<Capture> capture;
    NoiseForecast forecast;
    ViewChoices view;
    SceneFacts scene;
    std::shared_ptr<Editor> editor;
    bool files_changed = false;  // since the scene was loaded
    bool crowded_out = false;    // its save has been started, to make room

    uint64_t id() const { return film.render_id; }
};

/// With the time of earlier runs, if the film began as a saved render.
double total_seconds(const FilmStatus& film, const SceneFacts& scene);

/// "1,024 spp in 2m 10s".
std::string kept_summary(const KeptRender& render);

/// The kept renders, in the order in which one key brings them back.
class KeptRenders {
public:
    static constexpr size_t most = 8;

    const std::deque<KeptRender>& all() const { return renders_; }

    /// Null if there is none with that id.
    const KeptRender* find(uint64_t id) const;

    void add_first(KeptRender render) { renders_.push_front(std::move(render)); }
    void add_last(KeptRender render) { renders_.push_back(std::move(render)); }
    void remove(uint64_t id);

    /// Drops one whose samples could not be copied, and says why.
    std::optional<std::string> take_failure();

    /// The last, if there are more than `most` or they take more than `bytes` besides the scene of `current`. One is
    /// never too many.
    KeptRender* surplus(uint64_t bytes, const Editor* current);

    /// After a reload, those renders of `earlier` whose scene is known to be the same move on to the new editor and
    /// its files. The others stay with the scene that they were rendered from.
    void follow_reload(const Editor& earlier, const std::optional<SameScene>& same,
                       const std::shared_ptr<Editor>& editor, const SceneFacts& scene);

private:
    std::deque<KeptRender> renders_;
};

}  // namespace tintype::viewer
