#include "session/first_view.h"

#include <algorithm>

#include "image/color_text.h"
#include "scene/edit/material_edits.h"

namespace tintype {
namespace {

/// Whether its outline would be lost against a light backdrop.
bool is_plain_white(const Material& material) {
    const MaterialEdit values = values_of(material);
    return !material.is_placeholder && !values.textures.contains("color") && values.metallic == 0.0f &&
           values.transmission == 0.0f &&
           glm::all(glm::greaterThan(values.color.value_or(glm::vec3(0)), glm::vec3(0.75f)));
}

}  // namespace

bool wants_stage(const Scene& scene, const OpenRequest& request) {
    return request.stages_models && request.scene && !scene.objects.empty() && is_framed(scene, request.camera) &&
           scene.conventions.is_model;
}

OpenRequest on_stage(OpenRequest request, const Scene& scene) {
    const auto suggest = [&]<class Value, class Group>(Value Group::* member,
                                                       const std::type_identity_t<Value>& value) {
        if (!request.settings.has(member)) request.settings.set(member, value);
    };
    suggest(&Settings::floor, FloorKind::shadow);
    suggest(&Settings::tone_map, ToneMap::neutral);
    if (!request.environment) {
        const bool all_white = std::ranges::all_of(scene.materials, is_plain_white);
        suggest(&Settings::backdrop, parse_hex_color(all_white ? "#8c9096" : "#f2f2f2").value());
        request.environment = "softbox";
        // A file whose own lights are bright is shown at a low exposure, at which the soft box has to show too.
        if (const float stops = scene.hints->exposure; stops < 0 && !request.environment_strength)
            request.environment_strength = std::exp2(-std::round(stops) - 1);
    }

    if (std::ranges::any_of(scene.materials, &Material::is_placeholder) && request.import.default_material.empty())
        request.import.default_material = "clay";
    if (scene.conventions.is_faceted && !request.import.crease_angle) request.import.crease_angle = 30;
    if (scene.conventions.is_z_up && !request.camera.up_axis && !request.camera.up) request.camera.up_axis = {0, 0, 1};
    return request;
}

}  // namespace tintype
