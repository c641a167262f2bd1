// Stands in for gl_interop.cpp in a build without CUDA.

#include "backend/gl_interop.h"
#include "core/error.h"

namespace tintype {

std::unique_ptr<GlInterop> make_gl_interop(int /*cuda_index*/) {
    throw Error({.cause = "this build has no CUDA", .fix = "install the CUDA Toolkit and build again"});
}

}  // namespace tintype
