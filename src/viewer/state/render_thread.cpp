#include "viewer/state/render_thread.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <utility>

#include "core/scope_exit.h"
#include "viewer/state/camera_rig.h"

namespace tintype::viewer {
namespace {

/// Until a scene has been timed: a slow processor's, so that the first picture comes early on any device.
constexpr double assumed_paths_per_second = 500'000;

bool same_picture(RenderSettings a, const RenderSettings& b) {
    if (same_view(a.camera, b.camera)) a.camera = b.camera;
    return a == b;
}

template <class Action>
void unlocked(std::unique_lock<std::mutex>& lock, const Action& action) {
    lock.unlock();
    const ScopeExit relock([&] { lock.lock(); });
    action();
}

template <class Item>
Item take_first(std::deque<Item>& items) {
    Item item = std::move(items.front());
    items.pop_front();
    return item;
}

}  // namespace

RenderThread::RenderThread(std::function<void()> on_change)
    : on_change_(std::move(on_change)), thread_([this] { serve(); }) {}

RenderThread::~RenderThread() {
    {
        const Lock lock(mutex_);
        stopping_ = true;
    }
    wake_.notify_one();
    thread_.join();
}

void RenderThread::adopt(std::unique_ptr<Renderer> renderer, const RenderSettings& settings) {
    const Lock lock(mutex_);
    arrivals_.push_back(std::move(renderer));
    tasks_.clear();
    changes_.clear();
    settings_ = settings;
    ++demand_.view;
    wake_.notify_one();
}

void RenderThread::request(const RenderRequest& request) {
    const Lock lock(mutex_);
    if (!same_picture(request.settings, settings_)) {
        settings_ = request.settings;
        ++demand_.view;
        demand_.changed = clock_.seconds();
        failure_.clear();
    }
    demand_.limits = request.limits;
    demand_.paused = request.paused;
    demand_.hidden = request.hidden;
    wake_.notify_one();
}

RenderStatus RenderThread::status() const {
    const Lock lock(mutex_);
    const bool settled = !advancing_ && film_.view == demand_.view && next_job() == Job::none;
    Activity activity = Activity::rendering;
    if (!renderer_ || !arrivals_.empty()) {
        activity = Activity::preparing;
    } else if (!failure_.empty()) {
        activity = Activity::failed;
    } else if (settled && !film_.is_preview() && reached(demand_.limits, film_)) {
        activity = Activity::finished;
    } else if (settled && (demand_.paused || demand_.hidden)) {
        activity = Activity::paused;
    }
    return {.activity = activity, .film = film_, .failure = failure_};
}

void RenderThread::with_picture(const std::function<void(const Renderer&, const Film&)>& show) {
    Lock lock(mutex_);
    if (!film_.has_picture()) return;
    const Film film = film_;
    const Renderer& renderer = *renderer_;
    showing_ = true;
    const ScopeExit release([&] {
        showing_ = false;
        film_.shown = true;
        wake_.notify_one();
    });
    unlocked(lock, [&] { show(renderer, film); });
}

std::future<PickedPoints> RenderThread::pick(std::vector<glm::vec2> positions) {
    return run([positions = std::move(positions)](Renderer& renderer) {
        PickedPoints points;
        for (const glm::vec2 position : positions) points.push_back(renderer.pick(position));
        return points;
    });
}

void RenderThread::change_scene(std::function<void(Renderer&)> change) {
    const Lock lock(mutex_);
    changes_.push_back(std::move(change));
    ++demand_.view;
    demand_.changed = clock_.seconds();
    failure_.clear();
    wake_.notify_one();
}

void RenderThread::enqueue(std::packaged_task<void(Renderer&)> work, When when) {
    const Lock lock(mutex_);
    if (failure_.empty()) tasks_.push_back({demand_.view, when, std::move(work)});
    wake_.notify_one();
}

bool RenderThread::has_task_due() const {
    if (tasks_.empty() || film_.view < tasks_.front().view) return false;
    return !advancing_ || std::ranges::find(tasks_, When::at_once, &Task::when) != tasks_.end();
}

std::future<Accumulation> RenderThread::capture() {
    std::packaged_task<Accumulation(Renderer&)> task([](Renderer& renderer) { return renderer.accumulation(); });
    std::future<Accumulation> future = task.get_future();
    const Lock lock(mutex_);
    if (failure_.empty() || film_.full_samples() > 0) captures_.push_back(std::move(task));
    wake_.notify_one();
    return future;
}

/// Once there is a full pass a capture comes first, so that neither a move nor quitting can then lose a save.
RenderThread::Job RenderThread::next_job() const {
    if (!captures_.empty() && film_.full_samples() > 0) return Job::capture;
    if (stopping_) return Job::stop;
    if (!arrivals_.empty()) return showing_ ? Job::none : Job::swap_renderer;
    if (!renderer_ || !failure_.empty()) return Job::none;
    if (has_task_due()) return Job::task;

    Demand demand = demand_;
    demand.needs_full_pass = !captures_.empty();
    switch (next_step(film_, demand, clock_.seconds())) {
        case Step::start_quick: return showing_ ? Job::none : Job::start_quick;
        case Step::refine: return showing_ ? Job::none : Job::refine;
        case Step::advance: return Job::advance;
        case Step::wait: break;
    }
    return Job::none;
}

void RenderThread::serve() {
    Lock lock(mutex_);
    for (Job job = next_job(); job != Job::stop; job = next_job()) {
        try {
            perform(job, lock);
        } catch (const std::bad_alloc&) {
            fail("there is not enough memory for this render; try a lower --resolution");
        } catch (const std::exception& error) {
            fail(error.what());
        }
        if (job != Job::none) on_change_();
    }
    captures_.clear();
}

void RenderThread::perform(Job job, Lock& lock) {
    const auto run_task = [&](auto task) { unlocked(lock, [&] { task(*renderer_); }); };
    switch (job) {
        case Job::capture: return run_task(take_first(captures_));
        case Job::task: return run_task(take_first(tasks_).work);
        case Job::swap_renderer: return swap_renderer(lock);
        case Job::start_quick: return restart(true, lock);
        case Job::refine: return restart(false, lock);
        case Job::advance: return advance(lock);
        case Job::none: return sleep(lock);
        case Job::stop: return;
    }
}

/// Only one thing happens with nobody to announce it: the view coming to rest.
void RenderThread::sleep(Lock& lock) {
    const double until_rest = demand_.changed + rest_seconds - clock_.seconds();
    if (until_rest > 0) {
        wake_.wait_for(lock, std::chrono::duration<double>(until_rest));
    } else if (next_job() == Job::none) {
        wake_.wait(lock);
    }
}

void RenderThread::swap_renderer(Lock& lock) {
    std::unique_ptr<Renderer> old = std::exchange(renderer_, take_first(arrivals_));
    if (old) captures_.clear();
    film_ = {.serial = film_.serial + 1};
    paths_per_second_ = assumed_paths_per_second;
    failure_.clear();
    unlocked(lock, [&] { old.reset(); });
}

void RenderThread::restart(bool quick, Lock& lock) {
    const double now = clock_.seconds();
    if (film_.quick && !film_.has_picture()) {  // given up on, so the estimate was too hopeful
        const double pixels = static_cast<double>(film_.size().x) * film_.size().y;
        paths_per_second_ = std::min(paths_per_second_, pixels / (now - film_.started));
    }
    if (quick) quick_divisor_ = quick_divisor(settings_.resolution, paths_per_second_, quick_divisor_);
    const int refined = captures_.empty() ? finer_divisor(film_.divisor) : 1;
    film_ = {.serial = film_.serial + 1,
             .view = demand_.view,
             .full_size = settings_.resolution,
             .divisor = quick ? quick_divisor_ : refined,
             .quick = quick};
    RenderSettings settings = settings_;
    settings.resolution = film_.size();
    const std::vector<std::function<void(Renderer&)>> changes = std::exchange(changes_, {});
    unlocked(lock, [&] {
        for (const auto& change : changes) change(*renderer_);
        renderer_->restart(settings);
    });
    film_.started = clock_.seconds();
}

void RenderThread::advance(Lock& lock) {
    // The first pass is a batch of its own, so that it is seen as early as can be.
    const uint32_t limit = film_.has_picture() ? demand_.limits.samples.value_or(max_samples_per_pixel) : 1;
    // Every worker polls this, so one that finds the mutex taken leaves the question to the next.
    std::atomic<bool> dropped = false;
    const auto superseded = [&] {
        if (const Lock polling(mutex_, std::try_to_lock); polling && next_job() != Job::advance) dropped = true;
        return dropped.load();
    };
    advancing_ = true;
    const ScopeExit done([&] { advancing_ = false; });
    const Stopwatch batch;
    Progress progress;
    unlocked(lock, [&] {
        renderer_->advance(limit, superseded);
        progress = renderer_->progress();
    });
    if (const uint64_t paths = progress.paths - film_.progress.paths; paths > 0) {
        // A geometric mean, because speeds differ by factors.
        paths_per_second_ = std::sqrt(paths_per_second_ * static_cast<double>(paths) / batch.seconds());
    }
    film_.progress = progress;
}

void RenderThread::fail(const std::string& message) {
    failure_ = message;
    film_.quick = false;
    tasks_.clear();
    captures_.clear();
}

}  // namespace tintype::viewer
