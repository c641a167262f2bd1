#pragma once

#include <string_view>

#include "trace/tracer_kind.h"

namespace tintype::test {

/// For the parameter of a test. Any other name leaves the choice to the device.
inline TracerKind tracer_named(std::string_view name) {
    if (name == "wide") return TracerKind::wide_bvh;
    if (name == "eight_lanes") return TracerKind::eight_lanes;
    return name == "embree" ? TracerKind::embree : TracerKind::fastest;
}

}  // namespace tintype::test
