#pragma once

#include <map>

#include "viewer/workspace/workspace.h"

namespace tintype::viewer {

/// Checkpoints each render that is worth saving, kept ones too, in a file of its own, so that a crash, SIGKILL or a GPU
/// fault costs one interval at most. The destructor removes the files, unless rendering had failed, an exception is on
/// its way out, or they have been preserved.
class Recovery {
public:
    /// The files go beside `preferences`; if that is empty, there are none. The interval is in seconds of rendering.
    explicit Recovery(const fs::path& preferences, double interval = 120);
    Recovery(const Recovery&) = delete;
    Recovery& operator=(const Recovery&) = delete;
    ~Recovery();

    /// Puts what viewers that crashed have left among the recent files, and says so.
    void offer_leftovers(Workspace& workspace) const;

    /// Call it after each Workspace::update.
    void update(Workspace& workspace);

    /// Brings the files up to date now, and leaves them for the next viewer.
    void preserve(Workspace& workspace);

private:
    struct Checkpoint {
        fs::path file;
        double seconds = 0;  // of Progress
        bool lost = false;   // the workspace has the render no longer, and has not saved it
    };

    bool is_due(const Workspace& workspace, const FilmStatus& film, double interval) const;
    bool start_next(Workspace& workspace, double interval);
    void start(const FilmStatus& film, std::shared_future<Capture> capture, SaveOrder order,
               const Workspace& workspace);
    void finish(Workspace& workspace);
    void remove_saved(const Workspace& workspace);
    fs::path free_name() const;

    const fs::path preferences_, folder_;
    const double interval_;
    std::map<uint64_t, Checkpoint> checkpoints_;  // by FilmStatus::render_id
    bool rendering_failed_ = false, preserved_ = false, has_warned_ = false;
    std::optional<Background<void>> writing_;
};

}  // namespace tintype::viewer
