#include "render/choose_tracer.h"

#include <fmt/core.h>

namespace tintype {
namespace {

constexpr int turing = 75;

/// Starting OptiX only to ask would slow every start on such a card.
bool surely_lacks_rt_cores(const DeviceInfo& device) {
    const int capability = device.compute_capability;
    const bool is_for_computing = capability == 80 || capability == 90 || capability / 10 == 10;  // A100, H100, B200
    return capability < turing || is_for_computing || device.name.find("GTX") != std::string::npos;
}

std::string or_software(const std::string& fix) { return fix + (fix.empty() ? "" : ", or ") + "use --tracer software"; }

}  // namespace

DeviceInfo choose_tracer(const std::string& request, DeviceInfo device, const DeviceWarning& warn,
                         const OptixProbe& optix) {
    if (request != "auto" && request != "software" && request != "optix") {
        throw Error({"", fmt::format("there is no tracer \"{}\"", request), "use auto, software or optix"});
    }
    device.uses_optix = request == "optix";
    device.insists_on_tracer = request != "auto";
    if (request == "optix") {
        if (const std::optional<Problem> problem = why_no_optix(device, optix)) {
            throw Error({"", "the OptiX tracer cannot be used: " + problem->cause, or_software(problem->fix)});
        }
    } else if (request == "auto" && !surely_lacks_rt_cores(device)) {
        try {
            if (!optix.has_rt_cores(device)) return device;
            optix.load(device);
            device.uses_optix = true;
        } catch (const Error& error) {
            const Problem& problem = error.problem();
            if (warn) warn(describe({"", "tracing without RT cores: " + problem.cause, or_software(problem.fix)}));
        }
    }
    return device;
}

void warn_of_other_tracer(const DeviceInfo& chosen, const DeviceInfo& used, const DeviceWarning& warn) {
    if (!warn || chosen.uses_optix == used.uses_optix) return;
    warn(describe({"", "tracing without RT cores: the GPU has too little memory free for OptiX and this scene",
                   or_software("close other programs that use the GPU")}));
}

std::optional<Problem> why_no_optix(const DeviceInfo& device, const OptixProbe& optix) {
    if (!device.cuda_index) return Problem{"", "it needs an NVIDIA GPU, and the device is the CPU", ""};
    if (device.compute_capability < turing) {
        return Problem{"", fmt::format("it needs a card from Turing on, and the {} is older", device.name), ""};
    }
    try {
        optix.load(device);
    } catch (const Error& error) {
        return error.problem();
    }
    return std::nullopt;
}

}  // namespace tintype
