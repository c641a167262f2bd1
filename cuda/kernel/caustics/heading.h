#pragma once

#include "kernel/geometry/vertex.h"

namespace tintype::kernel {

/// How a ray was travelling before it met flat glass. Parallel faces give a ray its direction back, so a shadow ray can
/// carry a distant light through them. Shadow rays, scattered rays and photons all ask `is_resumed_by`, and so agree on
/// which paths those are.
struct alignas(8) Heading {
    PackedDirection direction = no_direction;
    float eta = 1;  // the index where the ray is now, over the index where it was

    TT_INLINE bool is_set() const { return direction != no_direction; }

    /// After a refraction of a ray that arrived along `arriving`.
    TT_INLINE Heading refracted(vec3 arriving, float by_eta) const {
        return {is_set() ? direction : pack_direction(arriving), eta * by_eta};
    }

    /// The tolerance is ten times the rounding of a mesh's normals, and a fifth of the sun's radius.
    TT_INLINE bool is_resumed_by(vec3 now) const {
        return length_squared(unpack_direction(direction) - eta * now) < square(1e-3f);
    }
};

}  // namespace tintype::kernel
