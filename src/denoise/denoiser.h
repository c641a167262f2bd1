#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "core/error.h"
#include "film/accumulation.h"
#include "film/device_image.h"

// Intel's Open Image Denoise 2. It is looked for when it is first wanted, so every build runs with or without it.

namespace tintype {

/// Why nothing can be denoised, and how to get the library; unset if all is well. The first call loads the library,
/// which takes some milliseconds and starts no device.
std::optional<Problem> why_no_denoiser();

struct DenoiserOptions {
    bool interactive = false;  // a smaller network: faster, and a little less faithful
    int cuda_device = 0;       // used if the library can; -1 keeps it on the CPU
};

/// A picture and its guides, on one device. The guides have its size; or the normal is empty, or both are.
struct NoisyImages {
    explicit NoisyImages(const std::shared_ptr<Device>& device) : color(device), albedo(device), normal(device) {}

    DeviceImage color, albedo, normal;  // the first is linear and premultiplied
    bool has_noisy_alpha = false;       // as one that holds shadows has; any other is kept
};

/// One thread may use it at a time. Keep it: starting a device is slow, and so is the first image of each size.
class Denoiser {
public:
    /// Starts the library's CUDA device if it has one that works, else its CPU device. Throws Error.
    explicit Denoiser(const DenoiserOptions& options = {});
    ~Denoiser();

    /// "Open Image Denoise 2.4.1 on the CPU".
    const std::string& description() const;

    /// Where it works.
    const std::shared_ptr<Device>& device() const;

    /// `result` is on `device()`. If the images are on that GPU too, no pixel crosses to the host. `cancelled` is
    /// polled from any thread; if it returns true, this returns false. Throws Error.
    bool denoise(const NoisyImages& images, DeviceImage& result, const std::function<bool()>& cancelled = {});

    /// The same on the host, and unset if it is cancelled.
    std::optional<FloatImage> denoise(const FloatImage& color, const FloatImage& albedo, const FloatImage& normal,
                                      const std::function<bool()>& cancelled = {});

    /// The film's foreground, guided by its surface layers if it has gathered them.
    std::optional<FloatImage> denoise(const Accumulation& accumulation, const std::function<bool()>& cancelled = {});

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace tintype
