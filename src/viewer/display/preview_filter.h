#pragma once

#include <array>

#include "viewer/display/float_texture.h"

namespace tintype::viewer {

/// Smooths the light of a noisy picture within each surface, and keeps outlines and textures sharp.
class PreviewFilter {
public:
    /// Throws Error if the shaders do not compile.
    PreviewFilter();

    enum class Reach {
        near,    // 7 pixels
        far,     // 15
        sparse,  // 8, with half the taps, which leaves a faint weave
    };

    struct Settings {
        float strength = 1;  // the share of the result that is filtered
        float exposure = 0;  // stops; tells lamps and fireflies from the rest
        Reach reach = Reach::far;
        bool has_shadows = false;  // where there is no surface, so that the background is smoothed too
    };

    /// The guides must have the picture's size.
    void run(const FloatTexture& picture, const Settings& settings);

    const FloatTexture& result() const { return light_[last_]; }

    FloatTexture albedo, surface;  // the guides: FilmLayer::albedo and FilmLayer::guide

private:
    Shader divide_, gather_, spread_, finish_;
    std::array<FloatTexture, 2> light_;
    size_t last_ = 0;
};

}  // namespace tintype::viewer
