#include "render/pool_run.h"

#include "kernel/stages/queue_stages.h"

namespace tintype {

using namespace kernel;

PoolRun::PoolRun(Device& device, const Tracer& tracer, const LaunchParams& launch, const Pool& paths, Slots slots,
                 Lane lane)
    : params(launch),
      pool(paths),
      device_(device),
      tracer_(tracer),
      lane_(lane),
      most_paths_(std::min(pool.capacity, slots.end - slots.first)) {
    const Counters counters{.next_slot = slots.first, .end_slot = slots.end};
    device_.copy_when_done(pool.counters, &counters, sizeof counters, lane_);
    plan();
}

std::optional<Tally> PoolRun::finish(const PoolSizes& sizes, const Cancelled& cancelled,
                                     const std::function<void(PoolRun&)>& iterate) {
    while (!(cancelled && cancelled())) {
        for (uint32_t i = sizes.iterations_between_reads(most_paths_); i > 0; --i) iterate(*this);
        if (const Counters counters = read(); counters.finished()) return counters.tally;
    }
    return std::nullopt;
}

void PoolRun::become_current() {
    Counters counters = read();
    std::ranges::fill(counters.tally.nanoseconds, 0);
    counters.phase_start = 0;
    lane_ = Lane::current;
    device_.copy_when_done(pool.counters, &counters, sizeof counters, lane_);
}

void PoolRun::advance_paths(const Gathering& gathering) {
    using enum SortLight::Moment;
    const auto sort_light = [&](SortLight::Moment moment, const uint32_t* size) {
        if (gathering.trails != nullptr)
            enqueue(SortLight{params, pool, gathering.planes, gathering.trails, moment}, Phase::other, size);
    };
    generate();
    intersect();
    cross_media();
    catch_shadows(CatchShadows::Moment::arrived);
    gather(gathering);
    if (gathering.map) sort_light(gathered, &pool.counters->paths);
    shade();
    sort_light(shadows_sent, &pool.counters->shadows);
    sort_light(survivors_sent, &pool.counters->survivors);
    sort_light(shaded, &pool.counters->paths);
    lift_rays();
    trace_shadows();
    sort_light(lit, &pool.counters->paths);
    if (params.training != nullptr) enqueue(NoteDirectLight{params, pool}, Phase::other, &pool.counters->survivors);
    plan();
}

void PoolRun::advance_photons(const PhotonLaunch& launch) {
    enqueue(EmitPhotons{params, pool, launch}, Phase::generate, &pool.counters->fresh);
    intersect();
    enqueue(ShadePhotons{params, pool, launch}, Phase::shade, &pool.counters->paths);
    plan();
}

void PoolRun::generate() { enqueue(GeneratePaths{params, pool}, Phase::generate, &pool.counters->fresh); }

void PoolRun::intersect() {
    tracer_.drain(ClosestHitQueue{params.scene, pool, pool.current.rays, nullptr, &pool.counters->paths_fetched},
                  work(Phase::closest_hit, &pool.counters->paths));
    enqueue(ResolveTies{params.scene, pool, pool.current.rays, pool.current.media}, Phase::closest_hit,
            &pool.counters->tied);
    if (params.floor.exists()) enqueue(MeetFloor{params, pool}, Phase::closest_hit, &pool.counters->paths);
}

void PoolRun::catch_shadows(CatchShadows::Moment moment) {
    if (params.backdrop.catches_shadows)
        enqueue(CatchShadows{params, pool, moment}, Phase::shade, &pool.counters->paths);
}

void PoolRun::cross_media() {
    if (params.scene.has_media) enqueue(ShadeMedia{params, pool}, Phase::shade, &pool.counters->paths);
}

void PoolRun::gather(const Gathering& gathering) {
    Counters* counters = pool.counters;
    if (gathering.points != nullptr)
        enqueue(NoteGatherPoints{params, pool, gathering.points}, Phase::shade, &counters->paths);
    if (!gathering.map) return;
    const Pool own = with_photon_shadows(pool);
    enqueue(GatherPhotons{params, own, *gathering.map, gathering.trails}, Phase::shade, &counters->paths);
    tracer_.drain(ShadowQueue{params, own, &counters->photon_shadows_fetched},
                  work(Phase::shadow, &counters->photon_shadows));
}

void PoolRun::shade() {
    Counters* counters = pool.counters;
    if (params.scene.distant_count > 0 || params.transparent)
        enqueue(ShadeMisses{params, pool}, Phase::shade, &counters->paths);
    shade_surfaces();
    catch_shadows(CatchShadows::Moment::shaded);
}

void PoolRun::lift_rays() {
    if (!params.repair_normals) return;
    Counters* counters = pool.counters;
    tracer_.drain(
        ClosestHitQueue{params.scene, pool, pool.lifts.rays, pool.lifts.wanted, &counters->lifts_fetched, false},
        work(Phase::shade, &counters->lifts));
    enqueue(LiftRays{pool}, Phase::shade, &counters->lifts);
}

template <uint32_t index>
void PoolRun::shade_surfaces() {
    if (((params.scene.surface_kernels | params.floor.surface_kernels) >> index & 1) != 0)
        enqueue(ShadeSurfaces<index>{params, pool}, Phase::shade, &pool.counters->paths);
    if constexpr (index + 1 < std::size(surface_kernels)) shade_surfaces<index + 1>();
}

void PoolRun::trace_shadows() {
    Counters* counters = pool.counters;
    if (params.floor.exists()) enqueue(ShutOutUnderFloor{params.floor, pool}, Phase::shadow, &counters->shadows);
    tracer_.drain(ShadowQueue{params, pool, &counters->shadows_fetched}, work(Phase::shadow, &counters->shadows));
    const bool has_crossings = params.scene.has(ObjectFlags::transparent) || params.lights_through_glass;
    if (!has_crossings && !params.scene.has_media) return;

    Work rays = work(Phase::shadow, &counters->attenuated);
    device_.enqueue(AttenuateShadows{params, pool}, rays);
    for (uint32_t step = 0; has_crossings && step < Path::max_segments; ++step) {
        enqueue_once(PlanAttenuation{counters}, Phase::shadow);
        std::swap(pool.shadows.attenuated, pool.shadows.still_attenuated);
        rays.most = read().attenuated;
        if (rays.most == 0) return;
        tracer_.drain(ClosestHitQueue{params.scene, pool, pool.shadows.rays, pool.shadows.attenuated,
                                      &counters->attenuated_fetched},
                      rays);
        enqueue(ResolveTies{params.scene, pool, pool.shadows.rays, pool.shadows.media}, Phase::shadow, &counters->tied);
        device_.enqueue(AttenuateShadows{params, pool}, rays);
    }
}

void PoolRun::plan(bool starts_paths) {
    std::swap(pool.current, pool.next);
    enqueue_once(PlanIteration{pool, starts_paths}, Phase::other);
}

Counters PoolRun::read() {
    Counters counters;
    device_.copy_when_done(&counters, pool.counters, sizeof counters, lane_);
    most_paths_ = std::min(most_paths_, counters.paths + counters.end_slot - counters.next_slot);
    return counters;
}

void PoolRun::enqueue(const QueueStage& stage, Phase phase, const uint32_t* size) {
    device_.enqueue(stage, work(phase, size));
}

void PoolRun::enqueue_once(const QueueStage& stage, Phase phase) {
    device_.enqueue(stage, {nullptr, 1, pool.counters, phase, lane_});
}

}  // namespace tintype
