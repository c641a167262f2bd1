#pragma once

#include <cuda_runtime_api.h>

#include <string>

#include "core/error.h"

namespace tintype {

/// Throws Error unless `result` is success, and leaves no error pending. `doing` completes "the GPU failed while".
inline void check(cudaError_t result, const char* doing) {
    if (result == cudaSuccess) return;
    cudaGetLastError();
    throw Error({"", std::string("the GPU failed while ") + doing + ": " + cudaGetErrorString(result),
                 result == cudaErrorMemoryAllocation ? "close other programs that use it, or use --device cpu"
                                                     : "run `tintype doctor`, or use --device cpu"});
}

}  // namespace tintype
