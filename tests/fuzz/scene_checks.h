#pragma once

#include <string_view>

#include "scene/scene.h"

namespace tintype::fuzz {

/// Ends the process, as a finding, unless `holds`.
void require(bool holds, std::string_view promise);

// What the kernels take on trust: indices in range, attributes of one length, and finite numbers.
void check_mesh(const Mesh& mesh);
void check_scene(const Scene& scene);

/// Takes a sample of a few pixels with each tracer, and requires them to be finite.
void check_render(const Scene& scene);

}  // namespace tintype::fuzz
