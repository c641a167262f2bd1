// What stands in for this folder in a build without the CUDA Toolkit.

#include "backend/cuda_device.h"
#include "backend/gl_interop.h"
#include "core/error.h"
#include "core/platform/process.h"

namespace tintype {

constexpr const char *obstacle = "this program was built without CUDA",
                     *remedy = "install the CUDA Toolkit and build again";

CudaSupport query_cuda() { return {.has_driver = has_nvidia_driver(), .obstacle = obstacle, .remedy = remedy}; }

std::shared_ptr<Device> make_cuda_device(int /*index*/) { throw Error({"", obstacle, remedy}); }
CudaStream make_stream_beside_wavefront(int /*index*/) { throw Error({"", obstacle, remedy}); }
std::unique_ptr<GlInterop> make_gl_interop(int /*cuda_index*/) { throw Error({"", obstacle, remedy}); }

}  // namespace tintype
