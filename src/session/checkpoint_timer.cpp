#include "session/checkpoint_timer.h"

#include <chrono>
#include <utility>

#include "checkpoint/file.h"
#include "session/film_writer.h"

namespace tintype {

bool CheckpointTimer::due() {
    if (saving_.valid() && saving_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return false;
    finish();
    return interval_ && since_last_.seconds() >= *interval_;
}

void CheckpointTimer::start_saving(Checkpoint checkpoint) {
    finish();
    since_last_ = {};
    saving_ = std::async(std::launch::async, [file = file_, keeper = keeper_, held = std::move(checkpoint)] {
        return problem_from([&] { save(file, held.accumulation, held.recipe, {.quick = true, .keeper = keeper}); });
    });
}

void CheckpointTimer::finish() {
    if (!saving_.valid()) return;
    const std::optional<Problem> problem = saving_.get();
    const bool was_failing = std::exchange(failing_, problem.has_value());
    if (!problem) {
        has_saved_ = true;
        if (watcher_.checkpointed) watcher_.checkpointed(file_);
    } else if (!was_failing) {
        watcher_.warn(
            {problem->where, "a checkpoint was not saved, but the render goes on: " + problem->cause, problem->fix});
    }
}

}  // namespace tintype
