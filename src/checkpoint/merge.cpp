#include "checkpoint/merge.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "checkpoint/differences.h"
#include "core/error.h"

namespace tintype {
namespace {

void require_same_image(const Checkpoint& first, const std::string& first_name, const Checkpoint& part,
                        const std::string& name) {
    RenderSettings settings = part.accumulation.settings;
    settings.seed = first.accumulation.settings.seed;
    std::vector<std::string> differences = scene_differences(first, first_name, part.recipe);
    const bool same_scene = differences.empty();
    if (same_scene) differences = settings_differences(first.accumulation.settings, first_name, settings);
    if (differences.empty()) return;
    throw Error({name,
                 fmt::format("it has {} than {}: {}", same_scene ? "other options" : "a different scene", first_name,
                             list_differences(differences)),
                 "merge only renders that differ in --seed or --shard"});
}

Error repeated(const SampleRange& range, const std::string& earlier_name, const std::string& name) {
    const std::string which = range.count == 1 ? fmt::format("sample {}", range.first)
                                               : fmt::format("samples {} to {}", range.first, range.end() - 1);
    return Error({name, fmt::format("it repeats {} of seed {}, which {} has too", which, range.seed, earlier_name),
                  "leave one of them out, or render it with another --seed"});
}

std::map<uint64_t, uint64_t> passes_by_seed(const SampleSet& set) {
    std::map<uint64_t, uint64_t> passes;
    for (const SampleRange& range : set.ranges) passes[range.seed] += range.whole() ? range.count : 0;
    return passes;
}

}  // namespace

void Merger::add(Checkpoint part, const std::string& name) {
    Part record{name, part.accumulation.held, part.accumulation.settings.seed, part.recipe.target};
    if (parts_.empty()) {
        sum_ = std::move(part);
    } else {
        require_same_image(sum_, parts_.front().name, part, name);
        for (const Part& earlier : parts_) {
            if (const auto range = first_repeat(earlier.held, record.held)) throw repeated(*range, earlier.name, name);
        }
        naming(name, [&] { add_samples(sum_.accumulation, part.accumulation); });
        sum_.accumulation.settings.seed = std::min(sum_.accumulation.settings.seed, record.seed);
        // The oldest samples decide which corrections the sum lacks.
        Drawing& drawing = sum_.recipe.fingerprint.drawing;
        if (part.recipe.fingerprint.drawing.revision < drawing.revision) drawing = part.recipe.fingerprint.drawing;
        sum_.recipe.layers.merge(part.recipe.layers);
        sum_.recipe.denoise = sum_.recipe.denoise || part.recipe.denoise;
        sum_.recipe.seconds += part.recipe.seconds;
    }
    parts_.push_back(std::move(record));
    sum_.recipe.target = joint_target();
    sum_.recipe.shard.reset();
}

// Shards of one seed share a target, while those of different seeds add up. A part that is itself a merge counts the
// samples of its other seeds towards its target, so they are taken off.
StopLimits Merger::joint_target() const {
    std::map<uint64_t, uint64_t> goals = passes_by_seed(sum_.accumulation.held);
    for (const Part& part : parts_) {
        const uint64_t of_others = whole_passes(part.held) - passes_by_seed(part.held)[part.seed];
        const uint64_t wanted = part.target.samples.value_or(0);
        goals[part.seed] = std::max(goals[part.seed], wanted - std::min(wanted, of_others));
    }
    uint64_t total = 0;
    for (const auto& [seed, goal] : goals) total += goal;
    return {.samples = std::min<uint64_t>(std::max<uint64_t>(total, sum_.accumulation.samples), max_samples_per_pixel)};
}

}  // namespace tintype
