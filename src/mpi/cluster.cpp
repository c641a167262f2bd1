#include "mpi/cluster.h"

#include <fmt/core.h>

#include <algorithm>
#include <csignal>

#include "core/error.h"
#include "core/platform/signals.h"

namespace tintype::mpi {

Cluster::~Cluster() { world_.scatter(std::vector<Order>(world_.size())); }

void Cluster::restart(const RenderSettings& settings, const FilmLayers& layers) {
    renderer_.restart(settings, layers);
    seed_ = settings.seed;
    layers_ = layers;
    progress_.misses_light = renderer_.progress().misses_light;
}

void Cluster::resume(const Accumulation& from, const FilmLayers& layers) {
    renderer_.resume(from, layers);
    seed_ = from.settings.seed;
    layers_ = layers;
    resumed_ = from.held;
    partial_passes_ = std::ranges::count(from.held.ranges, false, &SampleRange::whole);
    progress_ = renderer_.progress();
}

std::vector<Order> Cluster::plan_round(uint32_t samples) {
    std::vector<Order> orders(world_.size(), {Order::Kind::render, next_number_, 0});
    if (partial_passes_ > 0 || samples == 0) {
        orders.front().count = std::min(partial_passes_, samples);
        partial_passes_ -= orders.front().count;
        return orders;
    }
    const std::vector<SampleRange> missing =
        missing_samples(resumed_, seed_, next_number_, std::min(samples, balancer_.round_size()));
    if (missing.empty()) throw Error({"", "every sample of this seed has been taken", "merge with another --seed"});

    next_number_ = missing.front().first;
    const std::vector<uint32_t> counts = balancer_.deal(missing.front().count);
    for (size_t rank = 0; rank < orders.size(); ++rank) {
        orders[rank] = {Order::Kind::render, next_number_, counts[rank]};
        next_number_ += counts[rank];
    }
    return orders;
}

void Cluster::advance(uint32_t sample_limit, const Cancelled& /*cancelled*/) {
    const Order mine = world_.scatter(plan_round(sample_limit - std::min(sample_limit, progress_.samples)));
    take_in(world_.gather(render_share(renderer_, mine.first, mine.count)));

    at_limit_ = progress_.samples >= sample_limit;
}

void Cluster::take_in(const std::vector<RoundReport>& reports) {
    for (int rank = 0; rank < world_.size(); ++rank) {
        const auto& [done, signal, failure] = reports[rank];
        if (failure.front() != '\0') throw Error({fmt::format("rank {}", rank), failure.data(), ""});
        if (signal != 0 && caught_signal() == 0) std::raise(signal);
        balancer_.learn(rank, done.samples, done.seconds);
        progress_.samples += done.samples;
        progress_.mean_samples += done.mean_samples;
        progress_.add_work(done);
    }
    progress_.region_samples = progress_.samples;
    progress_.mid_pass = partial_passes_ > 0;
    progress_.catching_up = renderer_.progress().catching_up;
}

Accumulation Cluster::accumulation() const {
    const Stopwatch clock;
    world_.scatter(std::vector<Order>(world_.size(), {Order::Kind::hand_in}));
    Accumulation sum = add_up_films(world_, renderer_);
    renderer_.resume(sum, layers_);
    seconds_to_add_up_ = clock.seconds();
    since_added_up_ = {};
    return sum;
}

// It takes the sum of the films, so it is measured where the job may stop, and otherwise in 2% of the time.
std::optional<Noise> Cluster::noise() const {
    constexpr double share_of_time = 0.02;
    if (progress_.paths > 0) {
        if (!at_limit_ && share_of_time * since_added_up_.seconds() < seconds_to_add_up_) return std::nullopt;
        accumulation();
    }
    return renderer_.noise();
}

}  // namespace tintype::mpi
