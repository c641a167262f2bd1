#pragma once

#include "viewer/state/session.h"

namespace tintype::viewer {

/// Checkpoints a render that is worth saving, so that a crash, SIGKILL or a GPU fault costs one interval at most. The
/// destructor removes the file, unless rendering had failed or an exception is on its way out.
class Recovery {
public:
    /// The files go beside `preferences`; if that is empty, there are none. The interval is in seconds of rendering.
    explicit Recovery(const std::filesystem::path& preferences, double interval = 120);
    Recovery(const Recovery&) = delete;
    Recovery& operator=(const Recovery&) = delete;
    ~Recovery();

    /// Puts what viewers that crashed have left among the recent files, and says so.
    void offer_leftovers(Session& session) const;

    /// Call it after each Session::update.
    void update(Session& session);

private:
    bool is_due(const Session& session) const;

    const std::filesystem::path preferences_, file_;
    const double interval_;
    Film last_;
    bool rendering_failed_ = false, has_warned_ = false;
    std::optional<Background<void>> writing_;
};

}  // namespace tintype::viewer
