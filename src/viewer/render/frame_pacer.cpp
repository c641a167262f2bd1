#include "viewer/render/frame_pacer.h"

#include <algorithm>
#include <utility>

namespace tintype::viewer {
namespace {

/// After a frame, mere progress waits this many times as long as the frame took.
constexpr double rest_per_cost = 10;
constexpr double longest_rest = 2;
constexpr double longest_gap_in_a_move = 0.5;

}  // namespace

std::optional<double> FramePacer::seconds_until_frame(const RenderStatus& status, double now) const {
    std::optional<double> due = next_frame_for(status);
    if (asked_for_) due = std::min(due.value_or(*asked_for_), *asked_for_);
    return due ? std::optional(std::max(*due - now, 0.0)) : std::nullopt;
}

std::optional<double> FramePacer::next_frame_for(const RenderStatus& status) const {
    if (frames_owed_ > 0 || status.activity != drawn_.activity || is_news(status)) return 0;
    if (is_behind(status.film)) return next_picture_;
    if (status.film.progress.paths != drawn_.film.progress.paths) return next_progress_frame_;
    return std::nullopt;
}

bool FramePacer::wants_picture(const RenderStatus& status, double now) const {
    return is_news(status) || (is_behind(status.film) && now >= next_picture_);
}

bool FramePacer::is_behind(const FilmStatus& film) const {
    return film.serial == shown_.serial && film.progress.samples_taken() > shown_.progress.samples_taken();
}

/// A film's first picture, or its last for the time being, which may include part of a pass.
bool FramePacer::is_news(const RenderStatus& status) const {
    if (!status.film.has_picture()) return false;
    if (status.film.serial != shown_.serial) return status.film.serial > shown_.serial;
    if (shown_.progress.catching_up && !status.film.progress.catching_up) return true;
    return status.activity != Activity::rendering && status.film.progress.paths > shown_.progress.paths;
}

void FramePacer::fetched(const FilmStatus& film, double now) {
    if (film.view != shown_.view) {
        if (last_new_view_ && now - *last_new_view_ < longest_gap_in_a_move) {
            moving_ = {moving_.count + 1, moving_.seconds + now - *last_new_view_};
        }
        last_new_view_ = now;
    }
    shown_ = film;
    fetched_this_frame_ = true;
}

void FramePacer::drew(const RenderStatus& status, double started, double now) {
    if (drawn_.activity == Activity::rendering) {
        rendering_ = {rendering_.count + 1, rendering_.seconds + now - last_frame_};
    }
    frames_owed_ = std::max(frames_owed_ - 1, 0);
    drawn_ = status;
    last_frame_ = now;
    next_progress_frame_ = now + std::min(rest_per_cost * (now - started), longest_rest);
    if (std::exchange(fetched_this_frame_, false)) next_picture_ = next_progress_frame_;
}

double FramePacer::frames_per_second() const {
    const Rate& rate = moving_.count > 0 ? moving_ : rendering_;
    return rate.seconds > 0 ? rate.count / rate.seconds : 0;
}

}  // namespace tintype::viewer
