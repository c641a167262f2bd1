#include "import/pbrt/color_space.h"

#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <glm/matrix.hpp>

#include "core/text.h"

namespace tintype::pbrt {
namespace {

/// x and y of red, green, blue and white.
using Chromaticities = std::array<glm::dvec2, 4>;

struct Definition {
    std::string_view name;
    Chromaticities chromaticities;
};

/// In the order of ColorSpace. pbrt's DCI-P3 has a D65 white.
constexpr std::array<Definition, 4> spaces{{
    {"srgb", {{{0.64, 0.33}, {0.3, 0.6}, {0.15, 0.06}, {0.3127, 0.329}}}},
    {"dci-p3", {{{0.68, 0.32}, {0.265, 0.69}, {0.15, 0.06}, {0.3127, 0.329}}}},
    {"rec2020", {{{0.708, 0.292}, {0.17, 0.797}, {0.131, 0.046}, {0.3127, 0.329}}}},
    {"aces2065-1", {{{0.7347, 0.2653}, {0, 1}, {0.0001, -0.077}, {0.32168, 0.33767}}}},
}};

glm::dmat3 to_xyz(const Chromaticities& space) {
    const auto xyz = [&](int i) { return glm::dvec3(space[i], 1 - space[i].x - space[i].y); };
    const glm::dvec3 weights = glm::inverse(glm::dmat3(xyz(0), xyz(1), xyz(2))) * xyz(3) / space[3].y;
    return {xyz(0) * weights[0], xyz(1) * weights[1], xyz(2) * weights[2]};
}

glm::dmat3 to_rec709(const Chromaticities& space) {
    return glm::inverse(to_xyz(spaces[0].chromaticities)) * to_xyz(space);
}

}  // namespace

std::optional<ColorSpace> named_color_space(std::string_view name) {
    for (size_t i = 0; i < spaces.size(); ++i) {
        if (lower_case(name) == spaces[i].name) return static_cast<ColorSpace>(i);
    }
    return std::nullopt;
}

glm::dmat3 to_rec709(ColorSpace space) {
    return space == ColorSpace::srgb ? glm::dmat3(1) : to_rec709(spaces[static_cast<size_t>(space)].chromaticities);
}

glm::dmat3 image_to_rec709(std::string_view bytes) {
    using namespace std::string_view_literals;
    static_assert(std::endian::native == std::endian::little, "as OpenEXR is");
    constexpr std::string_view attribute = "chromaticities\0chromaticities\0\x20\0\0\0"sv;  // name, type and size
    constexpr size_t longest_header = 1 << 16;
    std::array<glm::vec2, 4> stored{};
    const size_t at = bytes.starts_with("v/1\x01") ? bytes.substr(0, longest_header).find(attribute) : bytes.npos;
    if (at == bytes.npos || bytes.size() - at < attribute.size() + sizeof(stored)) return glm::dmat3(1);
    std::memcpy(stored.data(), bytes.data() + at + attribute.size(), sizeof(stored));
    const glm::dmat3 matrix = to_rec709({stored[0], stored[1], stored[2], stored[3]});
    return std::isfinite(glm::determinant(matrix)) ? matrix : glm::dmat3(1);
}

}  // namespace tintype::pbrt
