#pragma once

#include "scene/edit/edits.h"

// Between an artist's few values and the stacks of lobes that each file format builds in its own way.

namespace tintype {

/// Each value that `material` has, as an edit would give it. Those that would do nothing are unset.
MaterialEdit values_of(const Material& material);

/// Colour, roughness and index change the lobes where they are, so the material keeps its file's model.
Material edited(Material material, const MaterialEdit& edit);

/// Whether the edit changes which lobes there are, and so rebuilds them as a MetallicRoughness surface.
bool rebuilds_lobes(const MaterialEdit& edit);

bool has_color_texture(const Material& material);

/// A colour as an artist gives it.
struct Brightness {
    glm::vec3 color{1};  // its largest component is 1
    float strength = 0;
};

Brightness split_brightness(glm::vec3 light);

/// `light` with either part replaced. It keeps its very bits if neither is.
glm::vec3 rejoin_brightness(glm::vec3 light, std::optional<glm::vec3> color, std::optional<float> strength);

}  // namespace tintype
