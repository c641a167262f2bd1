#include "device/gpu_code.h"

#include <fmt/core.h>

#include <sstream>

namespace tintype {
namespace {

constexpr int oldest_card_of_cuda_12 = 50, oldest_card_of_cuda_13 = 75;

struct Coverage {
    bool machine_code = false, ptx = false;
};

/// Machine code serves the later cards of its own major version, and PTX all later cards. The suffix `f` confines both
/// to that major version, and `a` to one card.
Coverage coverage_of(int card, std::string_view architectures) {
    Coverage coverage;
    std::istringstream words{std::string(architectures)};
    for (std::string word; words >> word;) {
        size_t digits = 0;
        const int target = std::stoi(word, &digits);
        const char suffix = word[digits];
        const bool same_major = card / 10 == target / 10;
        if (card < target || (suffix == 'a' && card != target) || (suffix == 'f' && !same_major)) continue;
        coverage.machine_code |= same_major && !word.ends_with("-virtual");
        coverage.ptx |= !word.ends_with("-real");
    }
    return coverage;
}

}  // namespace

std::string cuda_version_text(int version) {
    return version == 0 ? "" : fmt::format("{}.{}", version / 1000, version % 1000 / 10);
}

Problem driver_too_old(int toolkit_version, int driver_version) {
    // A runtime works with every driver of its own major version.
    const int major = toolkit_version / 1000;
    std::string fix = "update the driver";
    if (major == 12 || major == 13) fix += fmt::format(" to {} or later", major == 12 ? 525 : 580);
    if (driver_version >= 12000) fix += fmt::format(", or build with CUDA {}", driver_version / 1000);
    return {"",
            fmt::format("the NVIDIA driver supports CUDA {} and this program needs {}.0",
                        cuda_version_text(driver_version), major),
            fix};
}

std::optional<Problem> why_no_code_for(const DeviceInfo& card, const GpuCode& code, int driver_version) {
    const int capability = card.compute_capability;
    const Coverage coverage = coverage_of(capability, code.architectures);
    if (code.architectures.empty() || coverage.machine_code) return std::nullopt;

    if (coverage.ptx) {
        if (driver_version >= code.toolkit_version) return std::nullopt;
        const std::string toolkit = cuda_version_text(code.toolkit_version);
        return Problem{"",
                       fmt::format("this program has only CUDA {}'s PTX for {} (sm_{}), and the NVIDIA driver supports "
                                   "CUDA {}",
                                   toolkit, card.name, capability, cuda_version_text(driver_version)),
                       fmt::format("update the driver to one for CUDA {}, or build anew on this computer", toolkit)};
    }

    const char* fix = "build anew on this computer";
    if (capability < oldest_card_of_cuda_13) fix = "build anew on this computer with CUDA 12";
    if (capability < oldest_card_of_cuda_12) fix = "use a card from the GTX 900 series on";
    return Problem{"", fmt::format("this program has no code for {} (sm_{})", card.name, capability), fix};
}

}  // namespace tintype
