// What stands in for this folder in a build without the CUDA Toolkit.

#include "core/error.h"
#include "render/backend.h"

namespace tintype {

CudaSupport query_cuda() {
    return {.obstacle = "this program was built without CUDA", .remedy = "install the CUDA Toolkit and build again"};
}

std::unique_ptr<Backend> make_cuda_backend(SceneData&& /*data*/, const Device& /*device*/) {
    const CudaSupport cuda = query_cuda();
    throw Error({"", cuda.obstacle, cuda.remedy});
}

}  // namespace tintype
