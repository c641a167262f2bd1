#pragma once

#include <functional>
#include <future>
#include <thread>

namespace tintype::viewer {

template <class Future>
bool is_ready(const Future& future) {
    return future.valid() && future.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

/// Work on a thread of its own, which the destructor waits for. Unlike std::async, it says when the result is there.
template <class Result>
class Background {
public:
    template <class Work>
    Background(Work work, std::function<void()> on_ready) {
        std::packaged_task<Result()> task(std::move(work));
        result_ = task.get_future();
        thread_ = std::jthread([task = std::move(task), on_ready = std::move(on_ready)]() mutable {
            task();
            on_ready();
        });
    }

    bool ready() const { return is_ready(result_); }

    void wait() const { result_.wait(); }

    /// Returns what the work returned, or throws what it threw. Once only.
    Result take() { return result_.get(); }

private:
    std::future<Result> result_;
    std::jthread thread_;
};

}  // namespace tintype::viewer
