#include "scene/studios.h"

#include <algorithm>
#include <array>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "scene/environments.h"

namespace tintype {
namespace {

constexpr glm::vec3 warm{1.08f, 0.99f, 0.86f}, cool{0.88f, 0.99f, 1.16f};

/// A rectangular lamp at distance 1 that faces the origin, with feathered edges and a slightly brighter middle.
class SoftBox {
public:
    SoftBox(double azimuth, double elevation, glm::vec2 size, float radiance, glm::vec3 tint = glm::vec3(1))
        : center_(direction_at(azimuth, elevation)),
          right_(direction_at(azimuth + 90, 0)),
          up_(glm::cross(center_, right_)),
          half_size_(size / 2.0f),
          radiance_(radiance * tint) {}

    glm::vec3 radiance_towards(glm::vec3 direction) const {
        constexpr float feather = 0.04f;
        const float along = glm::dot(direction, center_);
        if (along < 0.5f) return glm::vec3(0);
        const glm::vec2 offset = glm::abs(glm::vec2(glm::dot(direction, right_), glm::dot(direction, up_))) / along;
        const glm::vec2 inside = glm::smoothstep(-feather, feather, half_size_ - offset);
        const glm::vec2 relative = glm::min(offset / half_size_, 1.0f);
        return radiance_ * inside.x * inside.y * (1 - 0.2f * glm::dot(relative, relative));
    }

private:
    glm::vec3 center_, right_, up_;
    glm::vec2 half_size_;
    glm::vec3 radiance_;
};

/// The room's walls brighten from `below` to `above`.
Environment light_room(float mean, glm::vec3 below, glm::vec3 above, std::initializer_list<SoftBox> lamps) {
    FloatImage image = paint_environment([&](glm::vec3 direction) {
        glm::vec3 radiance = glm::mix(below, above, glm::smoothstep(-1.0f, 0.3f, direction.y));
        for (const SoftBox& lamp : lamps) radiance += lamp.radiance_towards(direction);
        return radiance;
    });
    return {.radiance = glm::vec3(mean / mean_luminance(image)), .image = std::move(image)};
}

Environment make_softbox() {
    return light_room(0.42f, glm::vec3(0.13f), glm::vec3(0.18f),
                      {SoftBox(-28, 52, {0.85f, 0.75f}, 9), SoftBox(82, 18, {0.7f, 0.9f}, 1.2f),
                       SoftBox(-125, 28, {0.3f, 0.9f}, 4), SoftBox(170, 62, {0.9f, 0.5f}, 2.5f)});
}

Environment make_tent() {
    return light_room(0.68f, glm::vec3(0.6f), glm::vec3(0.7f),
                      {SoftBox(0, 75, {1.8f, 1.8f}, 1.2f), SoftBox(-60, 15, {1.2f, 1.4f}, 0.9f),
                       SoftBox(105, 15, {1.2f, 1.4f}, 0.5f), SoftBox(24, 10, {0.5f, 0.5f}, -0.55f)});
}

Environment make_window() {
    return light_room(0.5f, 0.12f * cool, 0.2f * cool,
                      {SoftBox(-72, 30, {0.32f, 0.75f}, 14, warm), SoftBox(-48, 30, {0.32f, 0.75f}, 14, warm),
                       SoftBox(95, 15, {1.4f, 1.0f}, 0.4f)});
}

Environment make_rim() {
    return light_room(0.5f, glm::vec3(0.015f), glm::vec3(0.03f),
                      {SoftBox(-105, 22, {0.22f, 1.1f}, 16, cool), SoftBox(152, 22, {0.22f, 1.1f}, 16, warm),
                       SoftBox(-160, 68, {0.8f, 0.3f}, 5), SoftBox(10, 35, {0.8f, 0.6f}, 0.9f)});
}

constexpr std::array<Studio, 5> all{{
    {"studio", "A key, a fill and two back lights in a grey room", make_studio},
    {"softbox", "One large light above and to the left, which shows form", make_softbox},
    {"tent", "Even light from all sides, for metal and for catalogues", make_tent},
    {"window", "Warm daylight from the side, with cool shadows", make_window},
    {"rim", "Strips from behind in a dark room, which draw the outline", make_rim},
}};

}  // namespace

std::span<const Studio> studios() { return all; }

const Studio* find_studio(std::string_view name) {
    const auto* found = std::ranges::find(all, name, &Studio::name);
    return found != all.end() ? found : nullptr;
}

Environment make_studio() {
    return light_room(1, glm::vec3(0.1f), glm::vec3(0.34f),
                      {
                          SoftBox(-46, 36, {0.75f, 0.65f}, 13),  // key
                          SoftBox(75, 12, {0.7f, 0.9f}, 1.1f),   // fill
                          SoftBox(-106, 18, {0.25f, 1.0f}, 8),   // rim, just outside the default view
                          SoftBox(165, 42, {1.1f, 0.35f}, 7),    // hair
                      });
}

}  // namespace tintype
