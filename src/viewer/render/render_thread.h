#pragma once

#include <condition_variable>
#include <deque>
#include <future>
#include <mutex>
#include <thread>

#include "core/stopwatch.h"
#include "session/session.h"
#include "viewer/render/schedule.h"

namespace tintype::viewer {

/// What can change without a restart.
struct FilmTuning {
    FilmLayers layers;
    std::optional<PixelRegion> region;  // of the full-size film

    bool operator==(const FilmTuning&) const = default;
};

struct RenderRequest {
    RenderSettings settings;
    FilmTuning tuning;
    StopLimits limits;
    bool paused = false;
    bool hidden = false;
    bool relights = false;  // its light groups are for that

    bool operator==(const RenderRequest&) const = default;
};

/// Whether samples of the one are samples of the other.
bool same_picture(RenderSettings a, const RenderSettings& b);

using PickedPoints = std::vector<std::optional<PickedPoint>>;

enum class When {
    at_once,      // the batch in flight is dropped
    after_batch,  // costs no samples
};

enum class Activity { preparing, rendering, paused, finished, failed };

struct RenderStatus {
    Activity activity = Activity::preparing;
    FilmStatus film;
    bool current = false;  // the film is of the view last requested
    std::string failure;
};

struct Capture {
    Accumulation accumulation;
    FilmStatus film;
};

/// Drives a Renderer on its own thread, by the rules of schedule.h. No member waits for paths to be traced, but the
/// destructor, for captures.
class RenderThread {
public:
    /// `on_change` is called from the thread whenever the status may have changed or a future has become ready.
    explicit RenderThread(std::function<void()> on_change);
    ~RenderThread();

    /// Replaces the scene, and the settings with it. `resumed` is a film of those settings to go on from or, if
    /// `closed`, only to show.
    void adopt(std::unique_ptr<Renderer> renderer, const RenderSettings& settings,
               std::optional<Accumulation> resumed = {}, bool closed = false);

    /// Goes on with a render of `settings` that was captured earlier, in `renderer` or, if that is null, in the present
    /// one. `change`, if there is one, first brings the scene to what was rendered. It is `uninterrupted` if it is the
    /// film on show.
    void restore(std::unique_ptr<Renderer> renderer, std::function<void(Renderer&)> change,
                 const RenderSettings& settings, std::shared_future<Capture> render, bool uninterrupted = false);

    /// Restarts only if the settings give another picture. That also retries after a failure.
    void request(const RenderRequest& request);

    /// Calls `change` on the thread, and starts again as for a new view. It replaces one that is still waiting.
    /// `relight` is tried first on a full-size film, which goes on if that returns true.
    void change_scene(std::function<void(Renderer&)> change, std::function<bool(Renderer&)> relight = {});

    RenderStatus status() const;

    /// Calls `show` if the film has a picture, and keeps it from being restarted meanwhile.
    void with_picture(const std::function<void(const Renderer&, const FilmStatus&)>& show);

    // These futures are broken if the scene is replaced, or rendering fails or ends, first.

    /// Calls `work` with the Renderer on the thread, once its film is of the view last requested.
    template <class Work>
    std::future<std::invoke_result_t<Work&, Renderer&>> run(Work work, When when = When::at_once) {
        std::packaged_task<std::invoke_result_t<Work&, Renderer&>(Renderer&)> task(std::move(work));
        auto result = task.get_future();
        enqueue(std::packaged_task<void(Renderer&)>(std::move(task)), when);
        return result;
    }

    /// What is at each position, as for Renderer::pick.
    std::future<PickedPoints> pick(std::vector<glm::vec2> positions);

    /// The full-size film of the view last requested, as soon as it has a whole pass, which is rendered even while
    /// paused. All that is asked afterwards waits its turn, so only a failure or `abandon_captures` breaks this future.
    std::future<Capture> capture();
    bool capture_waits() const;
    void abandon_captures();

    /// As `capture`, for a film that has its whole pass already. It does not wait for layers to catch up, and cannot be
    /// abandoned.
    std::future<Capture> capture_now();

private:
    using Lock = std::unique_lock<std::mutex>;

    struct Arrival {
        std::unique_ptr<Renderer> renderer;
        std::optional<Accumulation> resumed;
        bool closed = false;
        uint64_t view = 0;
        std::function<void(Renderer&)> change;
        std::shared_future<Capture> restored;
        bool uninterrupted = false;  // `restored` is the film that is on show
    };
    struct WantedCapture {
        std::promise<Capture> promise;
        bool now = false;
    };
    struct Task {
        uint64_t view;
        When when;
        std::packaged_task<void(Renderer&)> work;
    };

    enum class Action { none, capture, stop, swap_renderer, tune, task, relight, start_quick, refine, advance };

    template <class Order>
    void post(Order order);
    void enqueue(std::packaged_task<void(Renderer&)> work, When when);
    std::future<Capture> want_capture(bool now);
    void arrive(Arrival arrival, const RenderSettings& settings);
    void begin_view();

    FilmTuning wanted_tuning() const;
    bool has_task_due() const;
    Action next_action() const;

    void serve();
    void perform(Action action, Lock& lock);
    void sleep(Lock& lock);
    void run_task(Lock& lock);
    void take_capture(Lock& lock);
    void end_capture();
    void swap_renderer(Lock& lock);
    void resume(const Accumulation& samples, const FilmStatus& earlier, const Arrival& arrival, Lock& lock);
    void tune(Lock& lock);
    void relight(Lock& lock);
    void restart(bool quick, Lock& lock);
    void advance(Lock& lock);
    void read_progress(Lock& lock);
    void fail(const std::string& message);

    const std::function<void()> on_change_;
    const Stopwatch clock_;

    mutable std::mutex mutex_;  // guards all that follows, and is released around every call to the renderer
    std::condition_variable wake_;
    std::optional<RenderRequest> last_request_;
    std::optional<WantedCapture> capture_;
    std::deque<std::packaged_task<void()>> backlog_;  // orders that came after `capture_`

    std::unique_ptr<Renderer> renderer_;
    std::deque<Arrival> arrivals_;
    std::function<void(Renderer&)> change_;
    std::function<bool(Renderer&)> relight_;
    uint64_t first_view_to_relight_ = 0;  // films of earlier ones differ in more than their scene
    std::deque<Task> tasks_;
    RenderSettings settings_;
    FilmTuning tuning_, film_tuning_;
    Demand demand_;
    FilmStatus film_;
    std::optional<Session> session_;  // of `film_`, and for the thread alone
    double paths_per_second_ = 0;
    int quick_divisor_ = 1;
    std::string failure_;
    bool advancing_ = false, showing_ = false, stopping_ = false, abandoning_ = false;

    std::thread thread_;  // last, so that it starts with the rest in place
};

}  // namespace tintype::viewer
