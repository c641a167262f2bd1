#pragma once

#include "kernel/stages/state.h"

namespace tintype::kernel {

/// Completes the TrainingVertex that each survivor has just left, once its shadow ray has been traced. It also
/// counts the vertex in the alpha of the path's result, which a pilot has no other use for.
struct NoteDirectLight {
    LaunchParams params;
    Pool pool;

    TT_INLINE void operator()(uint32_t index) const {
        const Path& path = pool.next.paths[index];
        params.results[path.slot].value.w += 1;
        if (TrainingVertex* vertex = params.training_vertex(path.slot, path.segments - 1U))
            vertex->light_after = luminance(params.results[path.slot].value);
    }
};

}  // namespace tintype::kernel
