#pragma once

#include <cstddef>
#include <functional>
#include <glm/vec4.hpp>
#include <memory>

struct CUstream_st;  // what a cudaStream_t points to

namespace tintype {

/// Lends an OpenGL buffer to a GPU's kernels. Every member, the destructor too, needs the GL context current on the
/// calling thread. Failures throw Error and leave no CUDA error pending.
class GlInterop {
public:
    virtual ~GlInterop() = default;

    /// Registers `buffer`, whose storage must then stay as it is until `release`.
    virtual void share(unsigned buffer) = 0;
    virtual void release() = 0;

    /// Lends the shared buffer until `write` returns or throws. `pixels` is device memory that expires with the call,
    /// for work in `stream` only. Its previous content is lost, even if nothing is written.
    virtual void with_mapped(size_t pixel_count,
                             const std::function<void(glm::vec4* pixels, CUstream_st* stream)>& write) = 0;
};

/// Throws Error, with the cause and a remedy, unless the current GL context runs on that GPU.
std::unique_ptr<GlInterop> make_gl_interop(int cuda_index);

}  // namespace tintype
