#ifdef __x86_64__
#include "trace/lanes/step.h"

namespace tintype {

WalkSet step_walks_with_avx2(const kernel::WideBvhView& bvh, WalkSet active, Walks& walks, Pairs& pairs) {
    return step_walks(bvh, active, walks, pairs);
}

}  // namespace tintype
#endif
