#pragma once

#include <filesystem>

#include "scene/scene.h"

namespace tintype {

/// The scene of a file that holds only geometry: one matte object, in the mesh's colours or else light grey.
Scene single_mesh_scene(const std::filesystem::path& file, Mesh mesh, glm::dvec3 offset);

}  // namespace tintype
