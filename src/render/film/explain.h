#pragma once

#include <functional>
#include <optional>
#include <span>

#include "render/backend.h"
#include "render/light_path.h"

namespace tintype {

/// Traces `samples` of one pixel of `job`, whose own batch and seed do not matter, and replays the brightest.
/// `origin` is SceneData's.
std::optional<LightPath> explain_brightest(Backend& backend, kernel::Job job, glm::dvec3 origin, uint32_t pixel,
                                           std::span<const SampleRange> samples,
                                           const std::function<bool()>& cancelled);

}  // namespace tintype
