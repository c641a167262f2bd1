#pragma once

#include <optional>

#include "viewer/render/render_thread.h"

namespace tintype::viewer {

/// Decides when the window is drawn: at once for the user, a new film or a change of activity, and for mere progress
/// only so often that drawing takes little from rendering. Times are in seconds.
class FramePacer {
public:
    void invalidate() { frames_owed_ = frames_to_settle; }

    /// For what changes with time alone. Holds until the next call.
    void ask_for_frame_at(std::optional<double> time) { asked_for_ = time; }

    /// Zero if a frame is due; unset if nothing has changed.
    std::optional<double> seconds_until_frame(const RenderStatus& status, double now) const;

    /// Whether the frame that is about to be drawn should fetch the film's picture first.
    bool wants_picture(const RenderStatus& status, double now) const;

    void fetched(const FilmStatus& film, double now);
    void drew(const RenderStatus& status, double started, double now);

    /// The film whose picture is on show, as it was then.
    const FilmStatus& shown() const { return shown_; }

    /// New views a second while the camera moved or, if it never has, frames a second while rendering.
    double frames_per_second() const;

private:
    struct Rate {
        int count = 0;
        double seconds = 0;
    };

    /// A quick click on a button takes the longest: pressed, released, what it opens measured, and that shown.
    static constexpr int frames_to_settle = 4;

    std::optional<double> next_frame_for(const RenderStatus& status) const;
    bool is_news(const RenderStatus& status) const;
    bool is_behind(const FilmStatus& film) const;

    int frames_owed_ = frames_to_settle;
    RenderStatus drawn_;
    FilmStatus shown_;
    bool fetched_this_frame_ = false;
    double last_frame_ = 0, next_progress_frame_ = 0, next_picture_ = 0;
    std::optional<double> asked_for_, last_new_view_;
    Rate moving_, rendering_;
};

}  // namespace tintype::viewer
