#include "viewer/inspection/color_scale.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace tintype::viewer {
namespace {

template <class... Hex>
std::array<glm::vec3, sizeof...(Hex)> colors(Hex... hex) {
    return {(glm::vec3(hex >> 16, (hex >> 8) & 0xff, hex & 0xff) / 255.0f)...};
}

// Viridis and magma are Nathaniel Smith's and Stefan van der Walt's (CC0), at every eighth of their length.
const auto viridis = colors(0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c, 0x28ae80, 0x5ec962, 0xaddc30, 0xfde725);
const auto magma = colors(0x000004, 0x1c1044, 0x4f127b, 0x812581, 0xb5367a, 0xe55064, 0xfb8761, 0xfec287, 0xfcfdbf);
const auto exposure = colors(0x14082a, 0x3a1c78, 0x2c3fb4, 0x2470d0, 0x22a0b8, 0x3fae78, 0x8c8c8c, 0xb4c446, 0xf0d838,
                             0xf59e2c, 0xe85c24, 0xc81e3c, 0xffffff);
const auto diverging = colors(0xb4dcff, 0x2878d2, 0x101012, 0xd2462d, 0xffd2a0);

}  // namespace

std::span<const glm::vec3> colors_of(Ramp ramp) {
    switch (ramp) {
        case Ramp::magma: return magma;
        case Ramp::exposure: return exposure;
        case Ramp::diverging: return diverging;
        case Ramp::viridis: break;
    }
    return viridis;
}

float ColorScale::share_of(float value) const {
    if (!(value > low)) return 0;
    return std::min(logarithmic ? std::log(value / low) / std::log(high / low) : (value - low) / (high - low), 1.0f);
}

float ColorScale::value_at(float share) const {
    return logarithmic ? low * std::pow(high / low, share) : std::lerp(low, high, share);
}

std::string format_value(double value, int digits) {
    if (std::abs(value) >= std::pow(10.0, digits) - 0.5 && std::abs(value) < 1e7) return fmt::format("{:.0f}", value);
    return fmt::format("{:.{}g}", value + 0.0, digits);  // the sum turns -0 into 0
}

}  // namespace tintype::viewer
