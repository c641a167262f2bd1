#include "cli/choose_target.h"

#include <fmt/core.h>

namespace tintype::cli {
namespace {

constexpr uint32_t default_samples = 256;

bool has_limit(const Target& target) { return target.samples || target.seconds || target.noise_percent; }

std::string describe_share(const std::optional<Shard>& shard) {
    return shard ? fmt::format("shard {}/{}", shard->index, shard->count) : "a whole render";
}

/// A shard's samples follow from the count of all of them, so with another count it would overlap its neighbours.
void check_same_share(const Target& saved, const Options& options) {
    const std::string file = options.resume->string();
    if (options.shard && options.shard != saved.shard) {
        throw Error({file, fmt::format("it is {}, not {}", describe_share(saved.shard), describe_share(options.shard)),
                     "leave out --shard"});
    }
    if (!saved.shard) return;
    const std::string remedy = "merge the shards, and resume that file to go further";
    if (options.samples && options.samples != saved.samples) {
        throw Error({file,
                     fmt::format("it is {} of --spp {}, not of {}", describe_share(saved.shard),
                                 saved.samples.value_or(0), *options.samples),
                     remedy});
    }
    if (options.noise_percent) throw Error({file, "it is a shard, which --noise cannot stop", remedy});
}

}  // namespace

Target choose_target(const OpenedScene& opened, const Options& options) {
    Target target{.samples = options.samples, .noise_percent = options.noise_percent, .shard = options.shard};
    if (options.seconds) target.seconds = opened.recipe.seconds + *options.seconds;

    if (const Target& saved = opened.recipe.target; options.resume) {
        check_same_share(saved, options);
        if (!has_limit(target)) target = saved;
        target.shard = saved.shard;
        if (saved.shard) target.samples = saved.samples;
    }
    if (!has_limit(target) || (target.shard && !target.samples)) {
        target.samples = opened.scene.hints.samples.value_or(default_samples);
    }
    if (target.shard && target.shard->count > *target.samples) {
        throw UsageError({"--shard",
                          fmt::format("{} samples cannot be shared among {}", *target.samples, target.shard->count),
                          "raise --spp, which counts the samples of all the shards, or use fewer"});
    }
    return target;
}

}  // namespace tintype::cli
