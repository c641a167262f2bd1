#pragma once

#include "backend/optix/support.h"
#include "render/choose_device.h"

namespace tintype {

/// What the choice asks of a GPU. Tests stand in for it.
struct OptixProbe {
    std::function<bool(const DeviceInfo&)> has_rt_cores = tintype::has_rt_cores;
    std::function<void(const DeviceInfo&)> load = load_optix;
};

/// Returns `device` with its tracer set. `request` is "auto" (OptiX where the card has RT cores), "software" or
/// "optix". Throws Error if that cannot be had. Where "auto" has to leave RT cores idle, it tells `warn` why.
DeviceInfo choose_tracer(const std::string& request, DeviceInfo device, const DeviceWarning& warn = {},
                         const OptixProbe& optix = {});

/// Tells `warn` if a Renderer that was given the `chosen` device has had to do without OptiX.
void warn_of_other_tracer(const DeviceInfo& chosen, const DeviceInfo& used, const DeviceWarning& warn);

/// Unset if the OptiX tracer can run on the device, which is then ready for it.
std::optional<Problem> why_no_optix(const DeviceInfo& device, const OptixProbe& optix = {});

}  // namespace tintype
