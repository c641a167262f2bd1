#pragma once

#include <atomic>

#include "viewer/inspection/inspection_state.h"
#include "viewer/workspace/workspace.h"

namespace tintype::viewer {

/// Slow work on the film that holds up neither the interface nor the render: a copy is taken between two batches, and
/// worked on by a thread of its own.
template <class Copy, class Result>
class FilmJob {
public:
    using Cancelled = std::function<bool()>;
    using Work = std::function<std::optional<Result>(const Copy&, const Cancelled&)>;

    FilmJob(Workspace& workspace, std::function<Copy(Renderer&)> copy, Work work, When when = When::after_batch)
        : revision_(revision_of(workspace.status().film)),
          wake_(workspace.wake()),
          work_(std::move(work)),
          copy_(workspace.render().run(std::move(copy), when)) {}
    FilmJob(const FilmJob&) = delete;
    FilmJob& operator=(const FilmJob&) = delete;

    /// Waits for the work to notice that it is cancelled. To avoid that, `cancel` it and wait for `advance`.
    ~FilmJob() { cancel(); }

    void cancel() { cancelled_ = true; }
    bool cancelled() const { return cancelled_; }
    const Revision& revision() const { return revision_; }

    /// Cancels the job if its film has been restarted. Returns whether it has ended. Throws what the copying threw.
    bool advance(const FilmStatus& film) {
        if (film.serial != revision_.serial) cancel();
        if (working_) return working_->ready();
        if (cancelled_) return true;
        if (!is_ready(copy_)) return false;
        try {
            working_.emplace([this, copy = copy_.get()] { return work_(copy, [this] { return cancelled(); }); }, wake_);
        } catch (const std::future_error&) {
            return true;  // the scene was replaced, or rendering failed and has said so
        }
        return false;
    }

    /// Once it has ended. Unset if it was cancelled. Throws what the work threw.
    std::optional<Result> take() { return working_ && !cancelled_ ? working_->take() : std::nullopt; }

private:
    const Revision revision_;
    const std::function<void()> wake_;
    const Work work_;
    std::atomic<bool> cancelled_ = false;
    std::future<Copy> copy_;
    std::optional<Background<std::optional<Result>>> working_;  // last, so that it ends before what it uses
};

}  // namespace tintype::viewer
