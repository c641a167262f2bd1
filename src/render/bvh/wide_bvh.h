#pragma once

#include "render/compile/scene_data.h"

namespace tintype {

/// Fills `geometry.nodes`, and rearranges the primitives as its leaves list them. The ranges that described their
/// old order are cleared.
void build_wide_bvh(GeometryData& geometry);

}  // namespace tintype
