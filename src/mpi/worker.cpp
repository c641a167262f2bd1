#include "mpi/worker.h"

#include <fmt/core.h>

#include <functional>

#include "cli/commands.h"
#include "cli/messages.h"
#include "core/platform/signals.h"
#include "core/stopwatch.h"
#include "session/film_writer.h"
#include "session/session.h"

namespace tintype::mpi {
namespace {

Progress work_between(const Progress& before, Progress after) {
    after.samples -= before.samples;
    after.mean_samples -= before.mean_samples;
    after.paths -= before.paths;
    after.rejected_samples -= before.rejected_samples;
    after.work.closest_hit_rays -= before.work.closest_hit_rays;
    after.work.shadow_rays -= before.work.shadow_rays;
    for (int phase = 0; phase < kernel::phase_count; ++phase) {
        after.work.nanoseconds[phase] -= before.work.nanoseconds[phase];
    }
    return after;
}

void do_or_abort(const World& world, const std::function<void()>& action) {
    const std::optional<Problem> problem = problem_from(action);
    if (!problem) return;
    cli::print_error(fmt::format("rank {} on {}: {}", world.rank(), world.host(), describe(*problem)));
    World::abort(cli::exit_failure);
}

void send_film(const World& world, const Accumulation& film, int to) {
    world.send(film.held.ranges, to);
    for (const std::vector<std::byte>& sum : film.film.sums) world.send(sum, to);
}

Accumulation receive_film(const World& world, const RenderSettings& settings, int from) {
    Accumulation film{.settings = settings};
    world.receive(film.held.ranges, from);
    film.samples = whole_passes(film.held);
    film.film.size = settings.resolution;
    for (std::vector<std::byte>& sum : film.film.sums) world.receive(sum, from);
    return film;
}

}  // namespace

RoundReport render_share(Renderer& renderer, uint32_t first, uint32_t count) {
    const auto interrupted = [] { return caught_signal() != 0; };
    const Stopwatch clock;
    const Progress before = renderer.progress();
    const std::optional<Problem> problem = problem_from([&] {
        renderer.seek(first);
        Session(renderer).run({.samples = before.samples + count}, interrupted);
    });

    RoundReport report{.done = work_between(before, renderer.progress()), .signal = caught_signal()};
    report.done.seconds = clock.seconds();
    if (problem) describe(*problem).copy(report.failure.data(), report.failure.size() - 1);
    return report;
}

Accumulation add_up_films(const World& world, const Renderer& renderer) {
    Accumulation sum;
    do_or_abort(world, [&] {
        sum = renderer.accumulation();
        for (int step = 1; step < world.size(); step *= 2) {
            if (world.rank() % (2 * step) == step) {
                send_film(world, sum, world.rank() - step);
                return;
            }
            if (const int partner = world.rank() + step; partner < world.size()) {
                add_samples(sum, receive_film(world, sum.settings, partner));
            }
        }
    });
    return sum;
}

void serve(const World& world, Renderer& renderer, const RenderSettings& settings, const FilmLayers& layers) {
    for (;;) {
        const auto order = world.scatter<Order>({});
        switch (order.kind) {
            case Order::Kind::finish: return;
            case Order::Kind::render: world.gather(render_share(renderer, order.first, order.count)); break;
            case Order::Kind::hand_in:
                add_up_films(world, renderer);
                do_or_abort(world, [&] { renderer.restart(settings, layers); });
                break;
        }
    }
}

}  // namespace tintype::mpi
