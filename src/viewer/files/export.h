#pragma once

#include <atomic>
#include <mutex>

#include "session/job.h"
#include "session/turntable.h"
#include "viewer/files/saving.h"
#include "viewer/workspace/background.h"

namespace tintype::viewer {

struct ExportOrder {
    SaveOrder save;
    SaveKind kind = SaveKind::image;
    RenderSettings settings;
    Turntable turntable;
    TurntableOutput output = TurntableOutput::frames;
    bool spins_subject = false;
    DeviceInfo device;
};

/// Renders an image, a turntable or snapshots apart from the window, under a new name. Destroying it cancels it.
class Export {
public:
    /// `wake` is called from its thread when there is progress, and at the end.
    Export(ExportOrder order, const std::function<void()>& wake);
    ~Export() { cancel(); }

    /// What has been rendered is still saved.
    void cancel() { cancelled_ = true; }

    Work work() const;
    bool ready() const { return thread_.ready(); }
    Outcome take() { return thread_.take(); }

private:
    Outcome run(const ExportOrder& order, const std::function<void()>& wake);

    const SaveKind kind_;
    std::atomic<bool> cancelled_ = false;
    mutable std::mutex mutex_;
    std::optional<JobProgress> progress_;
    Background<Outcome> thread_;  // last, so that it starts with the rest in place
};

}  // namespace tintype::viewer
