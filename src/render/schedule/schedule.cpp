#include "render/schedule/schedule.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/error.h"

namespace tintype {
namespace {

/// With fewer, the rest of the image would have no noise estimate for as long as the region lasts.
constexpr uint32_t passes_before_region = 2;

auto partial_pass(auto& set) { return std::ranges::find_if_not(set.ranges, &SampleRange::whole); }

/// A seed that the film has not used, derived from its first sample. No film that it can be merged with has that
/// sample, so their extra samples differ too.
uint64_t unused_seed(const SampleSet& set) {
    const SampleRange& first = set.ranges.front();
    for (uint32_t attempt = 0;; ++attempt) {
        const glm::uvec4 bits = kernel::philox(first.seed, uint64_t{0xffffffffU} << 32 | first.first, attempt);
        const uint64_t seed = uint64_t{bits.x} << 32 | bits.y;
        if (std::ranges::count(set.extras, seed, &ExtraSamples::seed) == 0) return seed;
    }
}

uint32_t taken_in_region(const ExtraSamples& extra, glm::ivec2 pixel) {
    const glm::ivec2 size = extra.region->high - extra.region->low, at = pixel - extra.region->low;
    if (at.x < 0 || at.y < 0 || at.x >= size.x || at.y >= size.y) return 0;
    const uint64_t area = size.x * size.y, place = at.y * size.x + at.x;
    return static_cast<uint32_t>(extra.paths / area + (place < extra.paths % area ? 1 : 0));
}

[[noreturn]] void refuse_more_samples() {
    throw Error({"", fmt::format("the samples have reached number {}, the last", max_samples_per_pixel),
                 "go on with another seed"});
}

}  // namespace

Schedule::Schedule(const RenderSettings& settings, SampleSet held, bool shows_early)
    : size_(settings.resolution),
      seed_(settings.seed),
      adaptive_(settings.adaptive),
      shows_early_(shows_early),
      held_(std::move(held)) {}

void Schedule::set_region(std::optional<PixelRegion> region) {
    if (region) {
        region = {glm::max(region->low, 0), glm::min(region->high, size_)};
        if (region->low.x >= region->high.x || region->low.y >= region->high.y) region.reset();
    }
    if (region == region_) return;
    in_region_ = {};
    if (region) in_region_ = {.list = PixelList(*region, size_.x, max_samples_per_pixel), .list_number = ++lists_};
    region_ = region;
}

Schedule::Task Schedule::next(uint32_t sample_limit, uint32_t paths, const Survey& survey) {
    const uint32_t whole = whole_passes(held_), wanted = sample_limit - samples_reached(held_, pixels());
    const auto until = [&](uint32_t passes) { return std::min(wanted, passes - whole); };
    if (region_) {
        return whole < passes_before_region ? next_pass(until(passes_before_region), paths)
                                            : next_in_region(wanted, paths);
    }
    if (!adaptive_ || partial_pass(held_) != held_.ranges.end()) return next_pass(wanted, paths);
    return whole < passes_before_adapting ? next_pass(until(passes_before_adapting), paths)
                                          : next_adaptive(sample_limit, paths, survey);
}

std::optional<Schedule::Task> Schedule::pass_after(const Task& task, uint32_t sample_limit, uint32_t paths) const {
    if (region_ || adaptive_) return std::nullopt;
    Schedule later = *this;
    later.finish(task);
    const uint32_t reached = samples_reached(later.held_, pixels());
    if (reached >= sample_limit || missing_samples(later.held_, seed_, first_sample_, 1).empty()) return std::nullopt;
    return later.next_pass(sample_limit - reached, paths);
}

Schedule::Task Schedule::next_pass(uint32_t passes, uint32_t paths) const {
    SampleRange range;
    if (const auto stopped = partial_pass(held_); stopped != held_.ranges.end()) {
        range = *stopped;
    } else {
        const std::vector<SampleRange> missing = missing_samples(held_, seed_, first_sample_, passes);
        if (missing.empty()) refuse_more_samples();
        range = missing.front();
    }
    const Cursor cursor{whole_passes(held_), range.whole() ? 0 : range.pixels};
    kernel::Batch batch =
        (shows_early_ ? next_batch : largest_batch_from)(cursor, pixels(), cursor.samples + range.count, paths);
    batch.first_sample = range.first;
    return {Task::Kind::pass, range.seed, batch};
}

Schedule::Task Schedule::next_in_region(uint32_t passes, uint32_t paths) {
    return task_for(Task::Kind::region, in_region_, in_region_.list.next(passes, paths));
}

// The film is surveyed each time it has doubled. That, and the stop at the limit, are counted in paths, so the
// samples do not depend on the batches' sizes.
Schedule::Task Schedule::next_adaptive(uint32_t sample_limit, uint32_t paths, const Survey& survey) {
    const uint64_t spent = uint64_t{whole_passes(held_)} * pixels() + adaptive_paths(held_);
    const uint64_t left = uint64_t{sample_limit} * pixels() - spent;
    if (adapted_.list.finished()) {
        // One that ends at the limit, if that is about a round away. A short one would cost a survey and gain little.
        const uint64_t length = left > spent / 4 && left < spent * 3 / 2 ? left : spent;
        adapted_.list = plan_adaptive_round(size_, survey(), length, dealt_, std::move(adapted_.list));
        adapted_.list_number = ++lists_;
    }
    if (std::ranges::max(dealt_) > max_samples_per_pixel) refuse_more_samples();
    const auto room = static_cast<uint32_t>(std::min<uint64_t>(paths, left));
    return task_for(Task::Kind::adaptive, adapted_, adapted_.list.next(max_samples_per_pixel, room));
}

Schedule::Task Schedule::task_for(Task::Kind kind, Extra& extra, const kernel::Batch& batch) {
    if (!extra.entry) extra.seed = unused_seed(held_);
    return {kind, extra.seed, batch, extra.list.list(), extra.list_number, region_};
}

void Schedule::finish(const Task& task) {
    switch (task.kind) {
        case Task::Kind::pass: return finish_pass(task);
        case Task::Kind::region: return finish_extra(in_region_, task, region_);
        case Task::Kind::adaptive: return finish_extra(adapted_, task, std::nullopt);
    }
}

void Schedule::finish_pass(const Task& task) {
    const kernel::Batch& batch = task.batch;
    if (batch.first_pixel > 0) {
        std::erase(held_.ranges, SampleRange{task.seed, batch.first_sample, 1, batch.first_pixel});
    }
    const uint32_t end = batch.first_pixel + batch.pixel_count;
    const SampleRange taken{task.seed, batch.first_sample, batch.sample_count,
                            end == pixels() ? SampleRange::every_pixel : end};
    held_ = joined(held_, {.ranges = {taken}});
}

void Schedule::finish_extra(Extra& extra, const Task& task, const std::optional<PixelRegion>& region) {
    if (!extra.entry) {
        extra.entry = held_.extras.size();
        held_.extras.push_back({.seed = task.seed, .region = region});
    }
    ExtraSamples& entry = held_.extras[*extra.entry];
    entry.paths += task.batch.size();
    entry.most = std::max(entry.most, extra.list.finish(task.batch));
}

void Schedule::describe(Progress& progress) const {
    progress.samples = samples_reached(held_, pixels());
    progress.region_samples = progress.samples + in_region_.list.whole_passes();
    progress.mean_samples = static_cast<double>(count_paths(held_, pixels())) / std::max(pixels(), 1U);
    progress.mid_pass = partial_pass(held_) != held_.ranges.end();
}

std::vector<SampleRange> Schedule::samples_of(glm::ivec2 pixel, uint32_t count) const {
    const uint32_t index = pixel.y * size_.x + pixel.x;
    std::vector<SampleRange> samples;
    const auto take = [&](uint64_t seed, uint32_t first, uint32_t taken) {
        if (taken > 0) samples.push_back({seed, first, taken});
        count -= std::min(count, taken);
    };
    for (const SampleRange& range : held_.ranges) take(range.seed, range.first, index < range.pixels ? range.count : 0);

    std::vector<ExtraSamples> adapted_earlier;
    for (size_t i = 0; i < held_.extras.size(); ++i) {
        const ExtraSamples& extra = held_.extras[i];
        if (extra.region) {
            take(extra.seed, 0, taken_in_region(extra, pixel));
        } else if (i == adapted_.entry) {
            take(extra.seed, 0, adapted_.list.next_sample(index).value_or(dealt_[kernel::block_of(size_, pixel)]));
        } else {
            adapted_earlier.push_back(extra);
        }
    }
    if (adapted_earlier.size() == 1) take(adapted_earlier[0].seed, 0, std::min(count, adapted_earlier[0].most));
    return samples;
}

}  // namespace tintype
