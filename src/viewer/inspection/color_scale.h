#pragma once

#include <glm/vec3.hpp>
#include <span>
#include <string>
#include <vector>

// False colour: how a number becomes a colour, in the shader and in its legend.

namespace tintype::viewer {

enum class Ramp {
    viridis,   // for plain quantities
    magma,     // for errors: dark is good
    exposure,  // a band a stop, with grey in the middle
    diverging  // blue, black, red
};

/// sRGB-encoded, from the low end to the high one.
std::span<const glm::vec3> colors_of(Ramp ramp);

/// Whether each colour fills a band, rather than blending into the next.
constexpr bool is_banded(Ramp ramp) { return ramp == Ramp::exposure; }

struct ColorScale {
    Ramp ramp = Ramp::viridis;
    float low = 0, high = 1;  // the values at its ends
    bool logarithmic = false;

    /// From 0 to 1 along the ramp.
    float share_of(float value) const;
    float value_at(float share) const;
};

struct Tick {
    float share;
    std::string label;
};

struct Legend {
    std::string title;
    ColorScale scale;
    std::vector<Tick> ticks;  // empty if the title says it all
};

/// To so many significant digits, with an exponent only where one is shorter: "0.0123", "12500", "3.2e+07".
std::string format_value(double value, int digits = 4);

}  // namespace tintype::viewer
