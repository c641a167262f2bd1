#include <fmt/core.h>

#include "cli/render.h"

namespace tintype::cli {
namespace {

constexpr uint32_t default_samples = 256;

bool has_limit(const StopLimits& target) { return target.samples || target.seconds || target.noise_percent; }

std::string describe_share(const std::optional<Shard>& shard) {
    return shard ? fmt::format("shard {}/{}", shard->index, shard->count) : "a whole render";
}

/// A shard's samples follow from the count of all of them, so with another count it would overlap its neighbours.
void check_same_share(const Recipe& saved, const Options& options) {
    const std::string file = options.resume->string();
    if (options.shard && options.shard != saved.shard) {
        throw Error({file, fmt::format("it is {}, not {}", describe_share(saved.shard), describe_share(options.shard)),
                     "leave out --shard"});
    }
    if (!saved.shard) return;
    const std::string remedy = "merge the shards, and resume that file to go further";
    if (options.settings->samples && options.settings->samples != saved.target.samples) {
        throw Error({file,
                     fmt::format("it is {} of --spp {}, not of {}", describe_share(saved.shard),
                                 saved.target.samples.value_or(0), *options.settings->samples),
                     remedy});
    }
    if (options.settings->noise_percent) throw Error({file, "it is a shard, which --noise cannot stop", remedy});
}

}  // namespace

void choose_target(Recipe& recipe, const Scene& scene, const Options& options) {
    StopLimits target = *options.settings;
    if (target.seconds) *target.seconds += recipe.seconds;
    if (options.resume) {
        check_same_share(recipe, options);
        if (!has_limit(target)) target = recipe.target;
        if (recipe.shard) target.samples = recipe.target.samples;
    } else {
        recipe.shard = options.shard;
    }
    if (!has_limit(target) || (recipe.shard && !target.samples))
        target.samples = scene.hints->samples.value_or(default_samples);
    if (recipe.shard && recipe.shard->count > *target.samples) {
        throw UsageError({"--shard",
                          fmt::format("{} samples cannot be shared among {}", *target.samples, recipe.shard->count),
                          "raise --spp, which counts the samples of all the shards, or use fewer"});
    }
    recipe.target = target;
}

}  // namespace tintype::cli
