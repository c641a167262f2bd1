#pragma once

#include "session/job.h"

namespace tintype::cli {

/// On a terminal, one line of standard error that is redrawn, and wiped at the end. Elsewhere, such as in a job's log,
/// a plain line now and then.
class ProgressBar {
public:
    ProgressBar() = default;
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;
    ~ProgressBar() { wipe(); }

    void update(const JobProgress& status);

    /// Makes room for a message. The next update draws the bar again.
    void wipe();

private:
    JobProgress shown_;
    bool on_screen_ = false;
};

}  // namespace tintype::cli
