#pragma once

#include "kernel/records.h"

namespace tintype::kernel {

/// The radiance that a white floor would have if nothing stood on it. That from local lights is tabulated on a grid
/// whose cells grow with their distance from the subject.
struct OpenFloorLight {
    static constexpr uint32_t side = 129;  // of the grid
    static constexpr float reach = 4.85f;  // its edge is sinh(reach), or 64, radii away

    vec3 distant{0};
    const Aligned4* local = nullptr;  // null if there is none
    float white = 1;                  // its brightest channel under the subject

    /// In radii of the subject.
    TT_INLINE static vec2 place_of(uint32_t node) {
        const vec2 warped = (vec2(node % side, node / side) * (2.0f / (side - 1)) - 1.0f) * reach;
        return {sinhf(warped.x), sinhf(warped.y)};
    }

    /// It is held above a share of `white`, so that shadows fade where there is hardly any light to lose.
    TT_INLINE vec3 at(vec2 place) const {
        vec3 sum = distant;
        if (local != nullptr) {
            const vec2 across = glm::clamp(vec2(asinhf(place.x), asinhf(place.y)) / (2 * reach) + 0.5f, 0.0f, 0.9999f);
            const vec2 cell = across * (side - 1.0f), corner = glm::floor(cell);
            const Aligned4* first = local + static_cast<uint32_t>(corner.y * side + corner.x);
            sum += vec3(bilinear(first[0], first[1], first[side], first[side + 1], cell - corner));
        }
        return glm::max(sum, 0.02f * white);
    }
};

/// What the camera sees behind the subject, and what a floor that catches shadows shows.
struct Backdrop {
    enum class Kind : uint8_t {
        environment,
        blur,
        alpha,  // nothing: whatever hides the backdrop, shadows included, adds to a sample's alpha
    };

    Kind kind = Kind::environment;
    bool catches_shadows = false;
    bool shows_through_glass = false;
    vec3 color{1};         // that is likely to be put behind an alpha, and which tinted glass passes on
    vec3 floor_albedo{1};  // above zero
    EnvironmentView blurred;
    OpenFloorLight open_light;

    TT_INLINE bool is_alpha() const { return kind == Kind::alpha; }
};

}  // namespace tintype::kernel
