#include "import/pbrt/color_space.h"

#include <array>

#include "core/text.h"
#include "image/primaries.h"

namespace tintype::pbrt {
namespace {

struct Definition {
    std::string_view name;
    Chromaticities chromaticities;
};

/// In the order of ColorSpace. pbrt's DCI-P3 has a D65 white.
constexpr std::array<Definition, 4> spaces{{
    {"srgb", rec709_chromaticities},
    {"dci-p3", {{{0.68, 0.32}, {0.265, 0.69}, {0.15, 0.06}, {0.3127, 0.329}}}},
    {"rec2020", {{{0.708, 0.292}, {0.17, 0.797}, {0.131, 0.046}, {0.3127, 0.329}}}},
    {"aces2065-1", {{{0.7347, 0.2653}, {0, 1}, {0.0001, -0.077}, {0.32168, 0.33767}}}},
}};

}  // namespace

std::optional<ColorSpace> named_color_space(std::string_view name) {
    for (size_t i = 0; i < spaces.size(); ++i) {
        if (lower_case(name) == spaces[i].name) return static_cast<ColorSpace>(i);
    }
    return std::nullopt;
}

glm::dmat3 to_rec709(ColorSpace space) {
    return space == ColorSpace::srgb ? glm::dmat3(1)
                                     : light_to_rec709(spaces[static_cast<size_t>(space)].chromaticities);
}

}  // namespace tintype::pbrt
