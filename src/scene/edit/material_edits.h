#pragma once

#include <functional>

#include "scene/edit/material_parameters.h"

// Between an artist's few values and the stacks of lobes that each file format builds in its own way.

namespace tintype {

/// Each value that `material` has, as an edit would give it, and a null texture for each that it has. A mix has only
/// those that are not its lobes'.
MaterialEdit values_of(const Material& material);

/// Puts an edit's image into the scene, for that parameter.
using TexturePlacer = std::function<TextureId(const std::shared_ptr<const LoadedTexture>&, const MaterialParameter&)>;

/// Colour, roughness and index change the lobes where they are, so the material keeps its file's model. Without
/// `place`, the edit's images are left out.
Material edited(Material material, const MaterialEdit& edit, const TexturePlacer& place = {});

/// Whether the edit changes which lobes there are, and so rebuilds them as a MetallicRoughness surface.
bool rebuilds_lobes(const MaterialEdit& edit);

/// Gives the edit that colour. A sheen takes its hue too, unless that has been set apart. `own` is `values_of`.
void recolor(MaterialEdit& edit, const MaterialEdit& own, glm::vec3 color);

/// A colour as an artist gives it.
struct Brightness {
    glm::vec3 color{1};  // its largest component is 1
    float strength = 0;
};

Brightness split_brightness(glm::vec3 light);

/// `light` with either part replaced. It keeps its very bits if neither is.
glm::vec3 rejoin_brightness(glm::vec3 light, std::optional<glm::vec3> color, std::optional<float> strength);

}  // namespace tintype
