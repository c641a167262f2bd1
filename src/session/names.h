#pragma once

#include <cstdint>
#include <span>

#include "core/files.h"

// The names of the files that go with an output. A run of # in a file's name, or a form such as %04d, shows where a
// number goes and how many digits it has at least.

namespace tintype {

/// Frame 7 of "spin.png" is "spin-0007.png", and of "spin_##.png" it is "spin_07.png".
fs::path frame_name(const fs::path& output, uint32_t frame);

/// The snapshot of "a.png" at 16 samples is "a-00016spp.png".
fs::path snapshot_name(const fs::path& output, uint32_t samples);

/// Where the samples are kept: in the first EXR among `outputs`, else for "a.png" in "a.checkpoint.exr".
fs::path checkpoint_name(std::span<const fs::path> outputs);

}  // namespace tintype
