#pragma once

#include <optix.h>

#include <cstring>

#include "backend/optix/launch.h"

// OptiX's device functions, in our types.

#define TT_DEVICE __device__ __forceinline__

extern "C" {
__constant__ tintype::optix::LaunchBlock launch_block;
}

namespace tintype::optix {

template <class Launch>
TT_DEVICE const Launch& launched() {
    return reinterpret_cast<const Launch&>(launch_block);
}

/// The item of the queue that this thread has, in whichever program.
TT_DEVICE uint32_t item() { return optixGetLaunchIndex().x; }

/// The distances along a ray that are searched.
struct Span {
    glm::vec3 origin, direction;
    float from, to;
};

/// Leaves its answer in the thread's hit object, and so calls neither a closest-hit nor a miss program.
template <class... Words>
TT_DEVICE void traverse(uint64_t root, Search search, const Span& span, uint32_t mask, uint32_t flags,
                        Words&... words) {
    const glm::vec3 from = span.origin, along = span.direction;
    optixTraverse(root, make_float3(from.x, from.y, from.z), make_float3(along.x, along.y, along.z), span.from,
                  fmaxf(span.from, span.to), 0, mask, flags, static_cast<uint32_t>(search), 0, 0, words...);
}

/// What a search carries from one intersection to the next, in OptiX's payload registers.
struct Findings {
    kernel::Hit hit;
    float distance;
    uint32_t crossings;

    TT_DEVICE static Findings read() {
        const uint32_t words[payload_words] = {optixGetPayload_0(), optixGetPayload_1(), optixGetPayload_2(),
                                               optixGetPayload_3(), optixGetPayload_4(), optixGetPayload_5()};
        Findings findings;
        memcpy(&findings, words, sizeof words);
        return findings;
    }

    TT_DEVICE void write() const {
        uint32_t words[payload_words];
        memcpy(words, this, sizeof words);
        optixSetPayload_0(words[0]);
        optixSetPayload_1(words[1]);
        optixSetPayload_2(words[2]);
        optixSetPayload_3(words[3]);
        optixSetPayload_4(words[4]);
        optixSetPayload_5(words[5]);
    }

    TT_DEVICE void gather(uint64_t root, Search search, const Span& span, uint32_t mask, uint32_t flags) {
        uint32_t words[payload_words];
        memcpy(words, this, sizeof words);
        traverse(root, search, span, mask, flags, words[0], words[1], words[2], words[3], words[4], words[5]);
        memcpy(this, words, sizeof words);
    }
};
static_assert(offsetof(Findings, crossings) == (payload_words - 1) * sizeof(uint32_t));

}  // namespace tintype::optix
