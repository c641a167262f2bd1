#include "denoise/oidn.h"

#include <fmt/core.h>

#include <optional>

#include "core/error.h"
#include "core/files.h"
#include "core/platform/process.h"

namespace tintype::oidn {
namespace {

constexpr const char* library_name = "libOpenImageDenoise.so.2";
constexpr const char* how_to_get_it =
    "install it with `micromamba create -p ~/.local/share/tintype/oidn -c conda-forge openimagedenoise=2` (or with "
    "conda), or unpack a release of Intel's and set TINTYPE_OIDN to its folder";

std::optional<fs::path> library_under(const fs::path& folder) {
    for (const char* part : {"lib", "lib64", ""}) {
        if (is_present(folder / part / library_name)) return full_path(folder / part / library_name);
    }
    return std::nullopt;
}

/// Unset leaves it to the system's loader.
std::optional<fs::path> find_library() {
    if (const auto chosen = environment_variable("TINTYPE_OIDN")) {
        if (auto file = library_under(*chosen)) return file;
        throw Error(
            {"", fmt::format("Open Image Denoise is not in {}, which TINTYPE_OIDN names", *chosen), how_to_get_it});
    }
    if (const auto home = environment_variable("HOME")) {
        if (auto file = library_under(fs::path(*home) / ".local/share/tintype/oidn")) return file;
    }
    const auto conda = environment_variable("CONDA_PREFIX");
    return conda ? library_under(*conda) : std::nullopt;
}

// conda-forge's build comes with a C++ runtime and a TBB of its own. Ours have the same names and are loaded already,
// so the library takes those, and the process never holds two.
void* open_library() {
    const std::optional<fs::path> file = find_library();
    try {
        return load_library(file.value_or(library_name));
    } catch (const Error& error) {
        throw Error({"",
                     file ? "Open Image Denoise cannot be loaded: " + error.problem().cause
                          : "Open Image Denoise is not installed",
                     how_to_get_it});
    }
}

Library load() {
    void* const handle = open_library();
    const auto find = [&]<class Function>(Function*& function, const char* name) {
        function = reinterpret_cast<Function*>(find_function(handle, name));
        if (function == nullptr)
            throw Error({"", fmt::format("this Open Image Denoise lacks {}", name), how_to_get_it});
    };
    Library api{};
    find(api.new_device, "oidnNewDevice");
    find(api.new_cuda_device, "oidnNewCUDADevice");
    find(api.set_device_bool, "oidnSetDeviceBool");
    find(api.get_device_int, "oidnGetDeviceInt");
    find(api.commit_device, "oidnCommitDevice");
    find(api.get_device_error, "oidnGetDeviceError");
    find(api.release_device, "oidnReleaseDevice");
    find(api.new_filter, "oidnNewFilter");
    find(api.set_filter_image, "oidnSetSharedFilterImage");
    find(api.set_filter_bool, "oidnSetFilterBool");
    find(api.set_filter_int, "oidnSetFilterInt");
    find(api.set_filter_monitor, "oidnSetFilterProgressMonitorFunction");
    find(api.commit_filter, "oidnCommitFilter");
    find(api.execute_filter, "oidnExecuteFilter");
    find(api.release_filter, "oidnReleaseFilter");
    return api;
}

}  // namespace

const Library& library() {
    static const Library loaded = load();  // tried again if it throws
    return loaded;
}

}  // namespace tintype::oidn
