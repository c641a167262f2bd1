#pragma once

#include "render/choose_tracer.h"

namespace tintype::test {

/// Why the tests of the OptiX tracer are skipped; empty if they are not. A tracer that fails to load on a card that
/// has started OptiX is a failure, and no reason to skip.
inline std::string why_optix_is_untested() {
    try {
        has_rt_cores(choose_device("cuda"));
    } catch (const Error& error) {
        return error.problem().cause;
    }
    const DeviceInfo gpu = choose_device("cuda");
    const std::optional<Problem> too_old = why_no_optix(gpu, {.load = [](const DeviceInfo&) {}});
    return too_old ? too_old->cause : "";
}

inline DeviceInfo gpu_with_optix() { return choose_tracer("optix", choose_device("cuda")); }

}  // namespace tintype::test

#define TT_SKIP_WITHOUT_OPTIX() \
    if (const std::string reason = tintype::test::why_optix_is_untested(); !reason.empty()) GTEST_SKIP() << reason
