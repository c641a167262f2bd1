#pragma once

#include <cstdint>

namespace tintype::cli {

struct ProgressStatus {
    double fraction = 0;  // of the whole render
    uint32_t samples = 0;
    double samples_per_second = 0;
    double seconds = 0;  // so far
};

/// On a terminal, one line of standard error that is redrawn, and wiped at the end. Elsewhere, such as in a job's log,
/// a plain line now and then.
class ProgressBar {
public:
    ProgressBar() = default;
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;
    ~ProgressBar();

    void update(const ProgressStatus& status);

private:
    ProgressStatus shown_;
    bool on_screen_ = false;
};

}  // namespace tintype::cli
