#include "scene/edit/relighting.h"

#include "scene/edit/apply_edits.h"
#include "scene/light_groups.h"

namespace tintype {
namespace {

SceneEdits without_brightness(const SceneEdits& edits) {
    SceneEdits rest = edits;
    rest.environment.strength = 1;
    for (auto [name, edit] : edits.lights) {
        edit.visible = true;
        edit.color.reset();
        edit.strength.reset();
        set_edit(rest.lights, name, edit);
    }
    for (auto [name, edit] : edits.materials) {
        edit.emission.reset();
        edit.emission_strength.reset();
        set_edit(rest.materials, name, edit);
    }
    return rest;
}

struct Source {
    uint8_t group;
    glm::vec3 light;
};

std::vector<Source> sources_of(const Scene& scene, const LightGroups& groups) {
    std::vector<Source> all;
    if (scene.environment)
        all.push_back({groups.of_environment, scene.environment->radiance * scene.environment->strength});
    for (size_t i = 0; i < scene.suns.size(); ++i) all.push_back({groups.of_suns[i], scene.suns[i].irradiance});
    for (size_t i = 0; i < scene.point_lights.size(); ++i)
        all.push_back({groups.of_point_lights[i], scene.point_lights[i].intensity});
    std::vector<bool> is_listed(scene.materials.size());
    for (const Object& object : scene.objects) {
        if (is_listed[object.material]) continue;
        is_listed[object.material] = true;
        all.push_back({groups.of_materials[object.material], scene.materials[object.material].emission.factor});
    }
    return all;
}

/// Unset if the sources of a group differ in theirs, or light comes where there was none to multiply.
std::optional<float> gain_of(size_t group, int channel, const std::vector<Source>& before,
                             const std::vector<Source>& after) {
    std::optional<float> gain;
    for (size_t i = 0; i < before.size(); ++i) {
        const float from = before[i].light[channel], to = after[i].light[channel];
        if (before[i].group != group || (from == 0 && to == 0)) continue;
        const float own = to / from;
        if (!std::isfinite(own) || std::abs(own - gain.value_or(own)) > 1e-5f * own) return std::nullopt;
        gain = own;
    }
    return gain.value_or(1);
}

}  // namespace

bool differ_only_in_brightness(const SceneEdits& a, const SceneEdits& b) {
    return without_brightness(a) == without_brightness(b);
}

std::optional<std::vector<glm::vec3>> apply_as_gains(Scene& scene, const SceneEdits& edits) {
    const bool is_of_brightness = differ_only_in_brightness(begin_editing(scene).edits, edits);
    const LightGroups groups = light_groups_of(scene);
    const std::vector<Source> before = sources_of(scene, groups);
    apply_edits(scene, edits);
    if (!is_of_brightness || light_groups_of(scene) != groups) return std::nullopt;

    const std::vector<Source> after = sources_of(scene, groups);
    std::vector<glm::vec3> gains(groups.names.size());
    for (size_t group = 0; group < gains.size(); ++group) {
        for (int channel = 0; channel < 3; ++channel) {
            const std::optional<float> gain = gain_of(group, channel, before, after);
            if (!gain) return std::nullopt;
            gains[group][channel] = *gain;
        }
    }
    return gains;
}

}  // namespace tintype
