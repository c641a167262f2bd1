// A libcuda.so.1 that gets as far as refusing to start. $MOCK_CUDA_VERSION is the version that it reports, and
// $MOCK_CUDA_FAILURE the CUresult of cuInit.

#include <cstdlib>
#include <string_view>

namespace {

constexpr int success = 0, not_supported = 801;

int number_in(const char* variable) {
    const char* text = std::getenv(variable);
    return text == nullptr ? 0 : static_cast<int>(std::strtol(text, nullptr, 10));
}

int refuse() { return not_supported; }

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): the names are NVIDIA's
#pragma GCC visibility push(default)
extern "C" {

int cuDriverGetVersion(int* version) {
    *version = number_in("MOCK_CUDA_VERSION");
    return success;
}

int cuInit(unsigned /*flags*/) { return number_in("MOCK_CUDA_FAILURE"); }

int cuGetProcAddress_v2(const char* symbol, void** function, int /*version*/, unsigned long long /*flags*/,
                        int* status) {
    const std::string_view name = symbol;
    *function = reinterpret_cast<void*>(&refuse);
    if (name == "cuDriverGetVersion") *function = reinterpret_cast<void*>(&cuDriverGetVersion);
    if (name == "cuInit") *function = reinterpret_cast<void*>(&cuInit);
    if (name == "cuGetProcAddress") *function = reinterpret_cast<void*>(&cuGetProcAddress_v2);
    if (status != nullptr) *status = success;
    return success;
}
}
#pragma GCC visibility pop
// NOLINTEND(readability-identifier-naming)
