#include "render/batch_plan.h"

#include <algorithm>

namespace tintype {
namespace {

uint32_t last_sample_of(const Schedule::Task& task) {
    const kernel::Batch& batch = task.batch;
    uint32_t lead = 0;
    if (!task.list.empty()) {
        const std::span listed = task.list.subspan(batch.first_pixel, batch.pixel_count);
        lead = std::ranges::max(listed, {}, &kernel::ListedPixel::first_sample).first_sample;
    }
    return lead + batch.first_sample + batch.sample_count - 1;
}

}  // namespace

std::optional<BatchPlan> plan_batch(const Schedule::Task& task, uint32_t most_paths, const kernel::LaunchParams& view,
                                    const ResidentScene& scene, Caustics& caustics, Guiding& guiding,
                                    const Cancelled& cancelled) {
    const bool is_adaptive = task.kind == Schedule::Task::Kind::adaptive;
    BatchPlan plan{.params = view};
    kernel::LaunchParams& params = plan.params;
    params.seed = task.seed;
    params.batch = task.batch;
    if (is_adaptive) params.guiding_lead = passes_before_adapting;
    if (!guiding.prepare(scene, params, last_sample_of(task), cancelled)) return std::nullopt;
    if (!is_adaptive) {
        const PhotonPlan* photons = caustics.fit(scene, params, task.region, cancelled);
        if (photons == nullptr) return std::nullopt;
        if (photons->photons_per_pass > 0) plan.photons = photons;
    }

    plan.samples = params.batch;
    if (!is_adaptive) {
        const Splitting::Paths paths = guiding.splitting().fit(plan.samples, task.region, most_paths);
        params.batch = paths.batch;
        plan.splits = paths.map;
    }
    return plan;
}

}  // namespace tintype
