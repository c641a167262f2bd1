#pragma once

#include <string>
#include <utility>
#include <vector>

#include "checkpoint/recipe.h"

namespace tintype {

/// Adds up shards, or runs with different seeds, one at a time. It needs no scene.
class Merger {
public:
    /// Throws Error, and changes nothing, if `part` repeats a sample or is of another scene or other settings. `name`
    /// is its file's.
    void add(Checkpoint part, const std::string& name);

    /// All that was added, which must be something. It has the first part's look and scene path and every part's
    /// layers, and goes on with the lowest seed. Its target is what the parts were to reach together: resuming it
    /// renders whatever a lost shard would have.
    const Checkpoint& result() const { return sum_; }

private:
    struct Part {
        std::string name;
        SampleSet held;
        uint64_t seed;
        StopLimits target;
    };

    StopLimits joint_target() const;

    Checkpoint sum_;
    std::vector<Part> parts_;
};

}  // namespace tintype
