#pragma once

#include <vector>

#include "kernel/stages/notes.h"
#include "kernel/wavefront.h"

namespace tintype::kernel {

/// An executor that takes notes between the stages of a round, which therefore need to know nothing of replays.
template <class Executor>
struct NotingExecutor : Executor {
    PathNote* note;

    template <class Queue>
    void drain(const Queue& queue) {
        constexpr bool shadows = Queue::query == Query::visibility;
        if (shadows) this->run(NotePath{queue.job, queue.pool, note, NotePath::Moment::shaded});
        Executor::drain(queue);
        if (!shadows) this->run(NotePath{queue.job, queue.pool, note, NotePath::Moment::traced});
    }
};

/// Traces the job's first slot alone, and returns a note for each round. `note` is room for one on the device, and
/// `fetch()` copies it to the host.
template <class Executor, class Fetch>
std::vector<PathNote> replay_path(const Executor& plain, const Job& job, Pool pool, PathNote* note,
                                  const Fetch& fetch) {
    NotingExecutor<Executor> executor{plain, note};
    executor.write(pool.counters, Counters{.end_slot = 1});
    executor.run(PlanRound{pool});
    std::vector<PathNote> notes;
    do {
        run_round(executor, job, pool);
        executor.run(NotePath{job, pool, note, NotePath::Moment::lit});
        notes.push_back(fetch());
    } while (!executor.read(pool.counters).finished());
    return notes;
}

}  // namespace tintype::kernel
