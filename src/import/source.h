#pragma once

#include <optional>
#include <string>

#include "import/import.h"

namespace tintype {

/// Where a scene comes from: all that is needed to load the same one again.
struct SceneSource {
    std::optional<fs::path> file;  // unset for the built-in scene
    ImportOptions import;
    std::optional<std::string> environment;  // as replace_environment takes it
    std::string edits;                       // made in the viewer and not saved, as TOML; empty if there are none
    std::optional<glm::dvec3> up_axis;       // see set_up_axis
    bool is_in_a_program = false;            // which made or changed it, so that no file describes it
};

/// Loads the scene, replaces its environment, stands that upright and makes the edits. Throws Error.
Scene load_source(const SceneSource& source, Warnings& warnings);

/// The image that replaces the environment; unset if nothing does, or a colour or a built-in one.
std::optional<fs::path> environment_file(const SceneSource& source);

}  // namespace tintype
