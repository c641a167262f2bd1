#pragma once

#include <gtest/gtest.h>

#include <atomic>
#include <cmath>
#include <cstdlib>
#include <numbers>

#include "import/import.h"
#include "session/session.h"
#include "support/files.h"
#include "support/optix.h"

namespace tintype::test {

inline constexpr double pi = std::numbers::pi;

/// Looks straight down from that height, at a square that wide.
inline std::string from_above(double height, double width) {
    return "camera = { eye = [0, " + std::to_string(height) +
           ", 0], up = [0, 0, -1], orthographic = " + std::to_string(width) + " }\n";
}

inline glm::dvec3 mean_color(const FloatImage& image) {
    glm::dvec3 sum(0);
    for (const glm::vec4 pixel : image.pixels) sum += glm::dvec3(pixel);
    return sum / static_cast<double>(image.pixels.size());
}

/// The standard deviation of the pixels' green, over its mean.
inline double spread_of(const FloatImage& image) {
    const double mean = mean_color(image).g;
    double sum = 0;
    for (const glm::vec4 pixel : image.pixels) sum += std::pow(pixel.g - mean, 2);
    return std::sqrt(sum / static_cast<double>(image.pixels.size())) / mean;
}

/// A scene written in TOML, rendered small on the GPU if there is one. CTest runs each test again with
/// TINTYPE_TEST_OPTIX set, for that tracer.
class LitScene : public testing::Test {
protected:
    void SetUp() override {
        if (std::getenv("TINTYPE_TEST_OPTIX") == nullptr) return;
        TT_SKIP_WITHOUT_OPTIX();
        device = gpu_with_optix();
    }

    Scene& load(const std::string& toml) {
        Warnings warnings;
        scene = load_scene(folder.write("scene.toml", toml), {}, warnings);
        EXPECT_TRUE(warnings.empty()) << warnings.lines().front();
        settings.camera = scene.cameras.at(0);
        return scene;
    }

    Accumulation film(uint32_t samples) const { return render(scene, settings, samples, device, tracer); }
    FloatImage picture(uint32_t samples) const { return average(film(samples)); }
    double brightness(uint32_t samples) const { return mean_color(picture(samples)).g; }

    static void run(Renderer& renderer, uint32_t samples) { Session(renderer).run({.samples = samples}); }

    /// Each batch is cancelled once it has asked more often than a patience, which grows until the render is done.
    FloatImage picture_despite_cancelling(uint32_t samples, const std::function<int(int)>& next_patience) const {
        Renderer renderer(scene, device);
        renderer.restart(settings);
        for (int patience = 0; !renderer.progress().reached(samples); patience = next_patience(patience)) {
            std::atomic<int> asked = 0;
            renderer.advance(samples, [&] { return ++asked > patience; });
        }
        return average(renderer.accumulation());
    }

    Scratch folder;
    Scene scene;
    RenderSettings settings{.resolution = {16, 16}, .filter = PixelFilter::box};
    DeviceInfo device = choose_device("auto");
    TracerKind tracer = TracerKind::fastest;
};

}  // namespace tintype::test
