// What stands in for this folder in a build without OptiX's headers.

#include "backend/optix/support.h"
#include "trace/tracer.h"

namespace tintype {
namespace {

Error absence() {
    return Error({"", "this program was built without OptiX",
                  "get its headers from https://github.com/NVIDIA/optix-dev, set OptiX_ROOT to their folder and "
                  "build again"});
}

}  // namespace

std::string optix_version() { throw absence(); }
bool has_rt_cores(const DeviceInfo& /*gpu*/) { throw absence(); }
void load_optix(const DeviceInfo& /*gpu*/) { throw absence(); }
std::unique_ptr<Tracer> make_optix_tracer(Device& /*device*/, const DeviceInfo& /*gpu*/) { throw absence(); }

}  // namespace tintype
