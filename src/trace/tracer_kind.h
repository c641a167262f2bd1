#pragma once

namespace tintype {

/// All but the first are for tests, which try what other machines would choose.
enum class TracerKind {
    fastest,      // on a GPU the wide BVH, unless its DeviceInfo asks for OptiX; on the CPU the best that it can run
    eight_lanes,  // as `fastest`, for a CPU without AVX-512
    embree,       // for a CPU without AVX2
    wide_bvh,     // the GPU's structure and traversal on either device
};

}  // namespace tintype
