#pragma once

#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>

#include <cstddef>

namespace tintype {

/// Calls `body(i)` for each i below `count`, on all cores. Fewer than `grain` calls are not worth sharing out.
template <class Body>
void for_each_index(size_t count, const Body& body, size_t grain = 1) {
    tbb::parallel_for(tbb::blocked_range<size_t>(0, count, grain), [&](const tbb::blocked_range<size_t>& range) {
        for (size_t i = range.begin(); i != range.end(); ++i) body(i);
    });
}

}  // namespace tintype
