#pragma once

#include <string>

#include "image/image.h"

// Small renders that show what a choice looks like. They take the CPU a fraction of a second each.

namespace tintype::viewer {

/// `lighting` is as for `--env`, and `preset` names a material.
ByteImage render_sample_ball(const std::string& lighting, const std::string& preset);

}  // namespace tintype::viewer
