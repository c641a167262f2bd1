#pragma once

#include <array>
#include <glm/vec3.hpp>
#include <optional>
#include <string_view>

#include "image/image.h"

namespace tintype {

enum class ToneMap { agx, aces, neutral, srgb };

/// In the order of the enumeration.
inline constexpr std::array<std::string_view, 4> tone_map_names{"agx", "aces", "neutral", "srgb"};

enum class BitDepth { eight, sixteen };

/// What a premultiplied image's transparent parts mean.
struct Backing {
    std::optional<glm::vec3> color;  // linear; it goes behind the image once that has been tone mapped
    bool has_loose_light = false;    // such as a caustic or a glint on glass, which is there though it covers little

    /// What to judge its noise over, since a shadow has all of its own in the alpha.
    glm::vec3 likely_color() const { return color.value_or(glm::vec3(has_loose_light ? 1 : 0)); }

    glm::vec4 premultiplied() const { return color ? glm::vec4(*color, 1) : glm::vec4(0); }
};

/// How linear light becomes a picture. It never affects the accumulation.
struct Look {
    float exposure = 0;  // stops
    ToneMap tone_map = ToneMap::agx;
    BitDepth bit_depth = BitDepth::eight;  // of a PNG
    bool dither = true;
    Backing backing;  // which is not chosen, but follows from the render's settings
};

/// What the viewer shows for linear, premultiplied pixels: sRGB with straight alpha.
ByteImage develop(const FloatImage& linear, const Look& look);
WordImage develop_deeply(const FloatImage& linear, const Look& look);

/// The same pixels over the backing's colour, if it has one.
FloatImage backed(FloatImage linear, const Backing& backing);

glm::vec3 linear_to_srgb(glm::vec3 linear);

}  // namespace tintype
