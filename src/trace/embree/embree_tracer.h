#pragma once

#include "trace/tracer.h"

namespace tintype {

/// It needs the host's device.
std::unique_ptr<Tracer> make_embree_tracer();

}  // namespace tintype
