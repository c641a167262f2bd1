#pragma once

#include <memory>
#include <vector>

#include "scene/scene_parts.h"

namespace tintype {

/// What an edited Scene remembers, so that its edits can be replaced or taken back.
struct EditRecord {
    std::shared_ptr<const SceneParts> parts;
    SceneEdits edits;

    /// The environment before any edit. Its image stays in the Scene until something replaces it.
    std::shared_ptr<const Surroundings> own;
    std::vector<std::filesystem::path> sources;  // without the file of a replacement

    std::filesystem::path file;   // the file of edits that brought these, if any
    std::vector<Camera> cameras;  // that file's, after its first
};

/// Gives the scene a record, if it has none.
const EditRecord& begin_editing(Scene& scene);

/// Makes `edits` the scene's, in place of any that it had. Those of parts that it lacks are kept but do nothing.
void apply_edits(Scene& scene, const SceneEdits& edits);

/// Puts `surroundings` in the place of the scene's own environment, as if its file had them, and drops any edit of it.
void set_surroundings(Scene& scene, Surroundings surroundings);

SceneChanges changes_between(const SceneParts& parts, const SceneEdits& before, const SceneEdits& after);

/// Where an object is after `edit`.
glm::dmat4 placement_after(const SceneParts& parts, uint32_t object, const ObjectEdit& edit);

/// Each value that a light of `parts.light_names` has, as an edit would give it.
LightEdit values_of_light(const SceneParts& parts, uint32_t light);

}  // namespace tintype
