#pragma once

#include <array>
#include <string_view>

#include "image/image.h"

namespace tintype {

enum class ToneMap { agx, aces, neutral, srgb };

/// In the order of the enumeration.
inline constexpr std::array<std::string_view, 4> tone_map_names{"agx", "aces", "neutral", "srgb"};

/// How linear light becomes a picture. It never affects the accumulation.
struct Look {
    float exposure = 0;  // stops
    ToneMap tone_map = ToneMap::agx;
};

/// What the viewer shows for linear, premultiplied pixels: sRGB with straight alpha.
ByteImage develop(const FloatImage& linear, const Look& look);

}  // namespace tintype
