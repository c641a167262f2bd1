#pragma once

#include "kernel/geometry/wide_node.h"

namespace tintype::kernel {

/// After an edit, gives each primitive its object's flags. A tree scatters an object's primitives, so all are visited.
struct UpdatePrimitiveFlags {
    /// Among an object's flags: it has left the tree that it was built into.
    static constexpr uint32_t detached = 1U << 31;

    Primitive* primitives;
    const uint32_t* object_flags;
    uint32_t first_kept;  // before it, those of detached objects become degenerate

    /// A triangle with no area, which no ray meets.
    TT_INLINE static Primitive degenerate() { return {vec3(0), none, vec3(0), 0, vec3(0), 0}; }

    TT_INLINE void operator()(uint32_t index) const {
        Primitive& primitive = primitives[index];
        if (primitive.object == none) return;
        const uint32_t flags = object_flags[primitive.object];
        if ((flags & detached) != 0 && index < first_kept) {
            primitive = degenerate();
        } else if (primitive.flags != (flags & ~detached)) {
            primitive.flags = flags & ~detached;
        }
    }
};

}  // namespace tintype::kernel
