#pragma once

#include <condition_variable>
#include <deque>
#include <future>
#include <mutex>
#include <thread>

#include "core/stopwatch.h"
#include "viewer/state/schedule.h"

namespace tintype::viewer {

struct RenderRequest {
    RenderSettings settings;
    StopLimits limits;
    bool paused = false;
    bool hidden = false;
};

using PickedPoints = std::vector<std::optional<PickedPoint>>;

enum class When {
    at_once,      // the batch in flight is dropped
    after_batch,  // costs no samples
};

enum class Activity { preparing, rendering, paused, finished, failed };

struct RenderStatus {
    Activity activity = Activity::preparing;
    Film film;
    std::string failure;
};

/// Drives a Renderer on its own thread, by the rules of schedule.h. No member waits for paths to be traced.
class RenderThread {
public:
    /// `on_change` is called from the thread whenever the status may have changed or a future has become ready.
    explicit RenderThread(std::function<void()> on_change);
    ~RenderThread();

    /// Replaces the scene, and the settings with it.
    void adopt(std::unique_ptr<Renderer> renderer, const RenderSettings& settings);

    /// Restarts only if the settings give another picture. That also retries after a failure.
    void request(const RenderRequest& request);

    RenderStatus status() const;

    /// Calls `show` if the film has a picture, and keeps it from being restarted meanwhile.
    void with_picture(const std::function<void(const Renderer&, const Film&)>& show);

    /// Calls `change` on the thread, and starts again as for a new view.
    void change_scene(std::function<void(Renderer&)> change);

    // These futures are broken if the scene is replaced, or rendering fails or ends, first.

    /// Calls `work` with the Renderer on the thread, once its film is of the view last requested.
    template <class Work>
    std::future<std::invoke_result_t<Work&, Renderer&>> run(Work work, When when = When::at_once) {
        std::packaged_task<std::invoke_result_t<Work&, Renderer&>(Renderer&)> task(std::move(work));
        auto result = task.get_future();
        enqueue(std::packaged_task<void(Renderer&)>(std::move(task)), when);
        return result;
    }

    /// What is at each position, as for Renderer::pick, in the view last requested.
    std::future<PickedPoints> pick(std::vector<glm::vec2> positions);

    /// The full-size film as soon as it has a whole pass, which is rendered even while paused.
    std::future<Accumulation> capture();

private:
    using Lock = std::unique_lock<std::mutex>;

    struct Task {
        uint64_t view;
        When when;
        std::packaged_task<void(Renderer&)> work;
    };

    enum class Job { none, capture, stop, swap_renderer, task, start_quick, refine, advance };

    void enqueue(std::packaged_task<void(Renderer&)> work, When when);
    bool has_task_due() const;
    Job next_job() const;
    void serve();
    void perform(Job job, Lock& lock);
    void sleep(Lock& lock);
    void swap_renderer(Lock& lock);
    void restart(bool quick, Lock& lock);
    void advance(Lock& lock);
    void fail(const std::string& message);

    const std::function<void()> on_change_;
    const Stopwatch clock_;

    mutable std::mutex mutex_;  // guards all that follows, and is released around every call to the renderer
    std::condition_variable wake_;
    std::unique_ptr<Renderer> renderer_;
    std::deque<std::unique_ptr<Renderer>> arrivals_;
    RenderSettings settings_;
    Demand demand_;
    Film film_;
    double paths_per_second_ = 0;
    int quick_divisor_ = 1;
    std::deque<Task> tasks_;
    std::vector<std::function<void(Renderer&)>> changes_;
    std::deque<std::packaged_task<Accumulation(Renderer&)>> captures_;
    std::string failure_;
    bool advancing_ = false, showing_ = false, stopping_ = false;

    std::thread thread_;  // last, so that it starts with the rest in place
};

}  // namespace tintype::viewer
