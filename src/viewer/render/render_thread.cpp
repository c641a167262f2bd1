#include "viewer/render/render_thread.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <utility>

#include "core/platform/memory.h"
#include "core/scope_exit.h"
#include "viewer/navigation/camera_rig.h"
#include "viewer/workspace/wording.h"

namespace tintype::viewer {
namespace {

/// Until a scene has been timed: a slow processor's, so that the first picture comes early on any device.
constexpr double assumed_paths_per_second = 500'000;

template <class Work>
void unlocked(std::unique_lock<std::mutex>& lock, const Work& work) {
    lock.unlock();
    const ScopeExit relock([&] { lock.lock(); });
    work();
}

template <class Item>
Item take_first(std::deque<Item>& items) {
    Item item = std::move(items.front());
    items.pop_front();
    return item;
}

}  // namespace

bool same_picture(RenderSettings a, const RenderSettings& b) {
    if (same_view(a.camera, b.camera)) a.camera = b.camera;
    return a == b;
}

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

// What callers ask for.

/// Carries out `order` now or, if a capture is waiting, after it. The mutex must be held.
template <class Order>
void RenderThread::post(Order order) {
    if (capture_) {
        backlog_.emplace_back(std::move(order));
    } else {
        order();
    }
    wake_.notify_one();
}

void RenderThread::begin_view() {
    ++demand_.view;
    demand_.changed = clock_.seconds();
    failure_.clear();
}

void RenderThread::adopt(std::unique_ptr<Renderer> renderer, const RenderSettings& settings,
                         std::optional<Accumulation> resumed, bool closed) {
    const Lock lock(mutex_);
    last_request_.reset();
    if (capture_ && !renderer_ && arrivals_.empty()) {  // the capture is waiting for this very scene
        if (resumed && !same_picture(settings_, settings)) resumed.reset();
        arrivals_.push_back({std::move(renderer), std::move(resumed), closed, demand_.view});
        return wake_.notify_one();
    }
    arrive({std::move(renderer), std::move(resumed), closed}, settings);
}

void RenderThread::restore(std::unique_ptr<Renderer> renderer, std::function<void(Renderer&)> change,
                           const RenderSettings& settings, std::shared_future<Capture> render, bool uninterrupted) {
    const Lock lock(mutex_);
    arrive({.renderer = std::move(renderer),
            .change = std::move(change),
            .restored = std::move(render),
            .uninterrupted = uninterrupted},
           settings);
}

/// The mutex must be held.
void RenderThread::arrive(Arrival arrival, const RenderSettings& settings) {
    last_request_.reset();
    post([this, settings, arrival = std::move(arrival)]() mutable {
        tasks_.clear();
        if (!arrival.renderer && !arrival.change) arrival.change = change_;
        change_ = nullptr;
        settings_ = settings;
        relight_ = nullptr;
        arrival.view = first_view_to_relight_ = ++demand_.view;
        arrivals_.push_back(std::move(arrival));
    });
}

void RenderThread::request(const RenderRequest& request) {
    const Lock lock(mutex_);
    if (std::exchange(last_request_, request) == request) return;
    post([this, request] {
        // Light groups are of use only if they have every sample.
        const bool groups_begin = request.tuning.layers.light_groups() > tuning_.layers.light_groups();
        if (!same_picture(request.settings, settings_) || (groups_begin && request.relights && !film_.closed)) {
            settings_ = request.settings;
            begin_view();
            first_view_to_relight_ = demand_.view;
        }
        tuning_ = request.tuning;
        demand_.limits = request.limits;
        demand_.paused = request.paused;
        demand_.hidden = request.hidden;
    });
}

void RenderThread::change_scene(std::function<void(Renderer&)> change, std::function<bool(Renderer&)> relight) {
    const Lock lock(mutex_);
    post([this, change = std::move(change), relight = std::move(relight)] {
        change_ = change;
        relight_ = relight;
        begin_view();
    });
}

void RenderThread::enqueue(std::packaged_task<void(Renderer&)> work, When when) {
    const Lock lock(mutex_);
    post([this, when, work = std::move(work)]() mutable {
        if (failure_.empty()) tasks_.push_back({demand_.view, when, std::move(work)});
    });
}

std::future<PickedPoints> RenderThread::pick(std::vector<glm::vec2> positions) {
    return run([positions = std::move(positions)](Renderer& renderer) {
        PickedPoints points;
        for (const glm::vec2 position : positions) points.push_back(renderer.pick(position));
        return points;
    });
}

std::future<Capture> RenderThread::capture() {
    const Lock lock(mutex_);
    return want_capture(false);
}

std::future<Capture> RenderThread::capture_now() {
    const Lock lock(mutex_);
    return want_capture(true);
}

/// The mutex must be held.
std::future<Capture> RenderThread::want_capture(bool now) {
    std::promise<Capture> promise;
    std::future<Capture> future = promise.get_future();
    post([this, now, promise = std::move(promise)]() mutable {
        const bool possible = failure_.empty() || (film_.view == demand_.view && film_.full_samples() > 0);
        if (possible && (now || !abandoning_)) capture_ = WantedCapture{std::move(promise), now};
    });
    return future;
}

bool RenderThread::capture_waits() const {
    const Lock lock(mutex_);
    return capture_ && !capture_->now;
}

void RenderThread::abandon_captures() {
    const Lock lock(mutex_);
    if (capture_ && capture_->now) return;
    abandoning_ = true;
    end_capture();
    abandoning_ = false;
    wake_.notify_one();
}

RenderStatus RenderThread::status() const {
    const Lock lock(mutex_);
    const Action action = next_action();
    const bool settled =
        !advancing_ && film_.view == demand_.view && (action == Action::none || action == Action::task);
    Activity activity = Activity::rendering;
    if (!renderer_ || !arrivals_.empty()) {
        activity = Activity::preparing;
    } else if (!failure_.empty()) {
        activity = Activity::failed;
    } else if (settled && !film_.is_preview() && is_finished(demand_.limits, film_)) {
        activity = Activity::finished;
    } else if (settled && (demand_.paused || demand_.hidden)) {
        activity = Activity::paused;
    }
    return {.activity = activity, .film = film_, .current = film_.view == demand_.view, .failure = failure_};
}

void RenderThread::with_picture(const std::function<void(const Renderer&, const FilmStatus&)>& show) {
    Lock lock(mutex_);
    if (!film_.has_picture()) return;
    const FilmStatus film = film_;
    const Renderer& renderer = *renderer_;
    showing_ = true;
    const ScopeExit release([&] {
        showing_ = false;
        film_.shown = true;
        wake_.notify_one();
    });
    unlocked(lock, [&] { show(renderer, film); });
}

// What to do next.

FilmTuning RenderThread::wanted_tuning() const {
    if (film_.closed) return film_tuning_;  // a new layer would be of another scene
    return {tuning_.layers, film_.is_preview() ? std::nullopt : tuning_.region};
}

bool RenderThread::has_task_due() const {
    if (tasks_.empty() || film_.view < tasks_.front().view) return false;
    return !advancing_ || std::ranges::find(tasks_, When::at_once, &Task::when) != tasks_.end();
}

RenderThread::Action RenderThread::next_action() const {
    const bool current = film_.view == demand_.view, tuned = film_tuning_ == wanted_tuning();
    const bool complete = tuned && !film_.progress.catching_up;
    if (capture_ && current && film_.full_samples() > 0 && (complete || capture_->now || !failure_.empty()))
        return Action::capture;
    if (stopping_ && (!capture_ || (!renderer_ && arrivals_.empty()))) return Action::stop;
    if (!arrivals_.empty()) return showing_ ? Action::none : Action::swap_renderer;
    if (!renderer_ || !failure_.empty()) return Action::none;
    if (has_task_due()) return Action::task;
    if (current && !tuned) return Action::tune;
    if (relight_ && film_.view >= first_view_to_relight_ && film_.full_samples() > 0 && !film_.closed)
        return Action::relight;

    Demand demand = demand_;
    demand.needs_full_pass = capture_.has_value();
    switch (next_step(film_, demand, clock_.seconds())) {
        case Step::start_quick: return showing_ ? Action::none : Action::start_quick;
        case Step::refine: return showing_ ? Action::none : Action::refine;
        case Step::advance: return Action::advance;
        case Step::wait: break;
    }
    return Action::none;
}

// The thread.

void RenderThread::serve() {
    Lock lock(mutex_);
    for (Action action = next_action(); action != Action::stop; action = next_action()) {
        try {
            perform(action, lock);
        } catch (const std::exception& error) {
            fail(message_of(error));
        }
        if (action != Action::none) on_change_();
    }
    backlog_.clear();
    capture_.reset();
}

void RenderThread::perform(Action action, Lock& lock) {
    switch (action) {
        case Action::capture: return take_capture(lock);
        case Action::task: return run_task(lock);
        case Action::swap_renderer: return swap_renderer(lock);
        case Action::tune: return tune(lock);
        case Action::relight: return relight(lock);
        case Action::start_quick: return restart(true, lock);
        case Action::refine: return restart(false, lock);
        case Action::advance: return advance(lock);
        case Action::none: return sleep(lock);
        case Action::stop: return;
    }
}

/// Only one thing happens with nobody to announce it: the view coming to rest.
void RenderThread::sleep(Lock& lock) {
    const double until_rest = demand_.changed + rest_for(film_) - clock_.seconds();
    if (until_rest > 0) {
        wake_.wait_for(lock, std::chrono::duration<double>(until_rest));
    } else if (next_action() == Action::none) {
        wake_.wait(lock);
    }
}

void RenderThread::run_task(Lock& lock) {
    Task task = take_first(tasks_);
    unlocked(lock, [&] { task.work(*renderer_); });
}

void RenderThread::take_capture(Lock& lock) {
    std::promise<Capture> promise = std::move(capture_->promise);
    const FilmStatus film = film_;
    end_capture();  // what that lets through is only noted, and acted on after this action
    unlocked(lock, [&] {
        try {
            promise.set_value({renderer_->accumulation(), film});
        } catch (const std::exception&) {
            promise.set_exception(std::current_exception());
        }
    });
}

void RenderThread::end_capture() {
    capture_.reset();
    while (!capture_ && !backlog_.empty()) take_first(backlog_)();
}

void RenderThread::swap_renderer(Lock& lock) {
    Arrival arrival = take_first(arrivals_);
    if (arrival.renderer) {
        std::swap(renderer_, arrival.renderer);
        paths_per_second_ = assumed_paths_per_second;
    }
    if (!arrival.uninterrupted) ++film_.serial;
    film_ = {.serial = film_.serial, .render_id = film_.serial};
    session_.reset();
    film_tuning_ = {tuning_.layers};
    failure_.clear();
    unlocked(lock, [&] {
        if (arrival.renderer) {
            arrival.renderer.reset();
            release_free_memory();
        }
        if (arrival.change) arrival.change(*renderer_);
    });
    if (arrival.restored.valid()) {
        const auto& [accumulation, film] = arrival.restored.get();
        resume(accumulation, film, arrival, lock);
    } else if (arrival.resumed) {
        resume(*arrival.resumed, {.render_id = film_.serial, .resumed = true, .closed = arrival.closed}, arrival, lock);
    }
}

void RenderThread::resume(const Accumulation& samples, const FilmStatus& earlier, const Arrival& arrival, Lock& lock) {
    if (earlier.closed) film_tuning_.layers = samples.film.layers();
    unlocked(lock, [&] { renderer_->resume(samples, film_tuning_.layers); });
    session_.emplace(*renderer_, earlier.progress);
    read_progress(lock);
    film_.render_id = earlier.render_id;
    film_.view = arrival.view;
    film_.full_size = samples.settings.resolution;
    film_.kept = earlier.kept || (arrival.restored.valid() && !arrival.uninterrupted);
    film_.resumed = earlier.resumed;
    film_.closed = earlier.closed;
}

void RenderThread::tune(Lock& lock) {
    const FilmTuning wanted = wanted_tuning(), had = film_tuning_;
    unlocked(lock, [&] {
        if (wanted.layers != had.layers) renderer_->set_layers(wanted.layers);
        if (wanted.region != had.region) renderer_->set_region(wanted.region);
    });
    read_progress(lock);
    film_tuning_ = wanted;
    film_.layers = wanted.layers;
    film_.region = wanted.region;
}

void RenderThread::relight(Lock& lock) {
    const std::function<bool(Renderer&)> attempt = std::exchange(relight_, nullptr);
    const uint64_t view = demand_.view;
    first_view_to_relight_ = film_.view + 1;  // in case it fails
    bool is_relit = false;
    unlocked(lock, [&] { is_relit = attempt(*renderer_); });
    if (!is_relit) return;
    if (view == demand_.view) change_ = nullptr;
    session_.emplace(*renderer_, film_.progress);
    read_progress(lock);
    film_.render_id = ++film_.serial;
    film_.view = view;
    film_.relit_after = film_.progress.seconds;
    film_.quick = film_.kept = false;
}

void RenderThread::restart(bool quick, Lock& lock) {
    relight_ = nullptr;
    const double now = clock_.seconds();
    if (film_.quick && !film_.has_picture()) {  // given up on, so the estimate was too hopeful
        const double pixels = static_cast<double>(film_.size().x) * film_.size().y;
        paths_per_second_ = std::min(paths_per_second_, pixels / (now - film_.started));
    }
    if (quick) quick_divisor_ = quick_divisor(settings_.resolution, paths_per_second_, quick_divisor_);
    const int refined = capture_ ? 1 : finer_divisor(film_.divisor);
    film_ = {.serial = film_.serial + 1,
             .render_id = film_.serial + 1,
             .view = demand_.view,
             .full_size = settings_.resolution,
             .divisor = quick ? quick_divisor_ : refined,
             .quick = quick};
    session_.reset();
    film_tuning_ = {tuning_.layers};
    RenderSettings settings = settings_;
    settings.resolution = film_.size();
    const std::function<void(Renderer&)> change = std::exchange(change_, nullptr);
    unlocked(lock, [&, is_fleeting = quick && film_.is_preview()] {
        if (change) change(*renderer_);
        is_fleeting ? renderer_->preview(settings, film_tuning_.layers)
                    : renderer_->restart(settings, film_tuning_.layers);
    });
    session_.emplace(*renderer_);
    film_.started = clock_.seconds();
}

void RenderThread::advance(Lock& lock) {
    StopLimits limits = demand_.limits;
    if (film_.is_preview()) limits.noise_percent.reset();
    // Every worker polls this, so one that finds the mutex taken leaves the question to the next.
    std::atomic<bool> dropped = false;
    const auto superseded = [&] {
        if (const Lock polling(mutex_, std::try_to_lock); polling && next_action() != Action::advance) dropped = true;
        return dropped.load();
    };
    advancing_ = true;
    const ScopeExit done([&] { advancing_ = false; });
    const Stopwatch batch;
    const uint64_t paths_before = film_.progress.paths;
    unlocked(lock, [&] { session_->advance(limits, superseded); });
    read_progress(lock);
    if (const uint64_t paths = film_.progress.paths - paths_before; paths > 0) {
        // A geometric mean, because speeds differ by factors.
        paths_per_second_ = std::sqrt(paths_per_second_ * static_cast<double>(paths) / batch.seconds());
    }
}

void RenderThread::read_progress(Lock& lock) {
    Progress progress;
    std::optional<Noise> noise;
    unlocked(lock, [&, preview = film_.is_preview()] {
        progress = session_->progress();
        if (!preview) noise = session_->measure_noise();
    });
    film_.progress = progress;
    film_.noise = noise;
    film_.layers = film_tuning_.layers;
}

void RenderThread::fail(const std::string& message) {
    failure_ = message;
    film_.quick = false;
    tasks_.clear();
    if (next_action() != Action::capture) end_capture();
}

}  // namespace tintype::viewer
