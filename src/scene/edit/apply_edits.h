#pragma once

#include <memory>
#include <vector>

#include <functional>
#include "scene/edit/scene_parts.h"

namespace tintype {

/// What an edited Scene remembers, so that its edits can be replaced or taken back.
struct EditRecord {
    std::shared_ptr<const SceneParts> parts;
    SceneEdits edits;

    /// The environment before any edit. Its image stays in the Scene until something replaces it.
    std::shared_ptr<const LoadedEnvironment> own;
    std::vector<fs::path> sources;  // without `files_of` the edits

    std::shared_ptr<const SceneParts> parts_of_base;  // without the additions; null if they are `parts`
    std::vector<fs::path> added_sources;              // that only they read
    std::optional<std::string> opened_additions;      // those that its source gives, if it has been given others

    std::map<std::pair<std::shared_ptr<const LoadedTexture>, std::string_view>, TextureId>
        textures;  // that edits have placed

    fs::path file;                // the file of edits that brought these, if any
    std::vector<Camera> cameras;  // that file's, after its first
};

/// Gives the scene a record, if it has none.
const EditRecord& begin_editing(Scene& scene);

/// Makes `edits` the scene's, in place of any that it had. Those of parts that it lacks are kept but do nothing.
void apply_edits(Scene& scene, const SceneEdits& edits);

/// Takes back every edit, lets `change` add parts to the scene, and makes the edits again. With `from_base`, the
/// parts that were added before are removed first.
void change_parts(Scene& scene, bool from_base, const std::function<void()>& change);

/// Puts `surroundings` in the place of the scene's own environment, as if its file had them, and drops any edit of it.
void set_surroundings(Scene& scene, LoadedEnvironment surroundings);

/// Says which way is up in the scene. Any environment that is supplied to it, now or later, has its top that way.
void set_up_axis(Scene& scene, glm::dvec3 up);

SceneChanges changes_between(const SceneParts& parts, const SceneEdits& before, const SceneEdits& after);

PointLight edited(PointLight light, const LightEdit& edit);
SunLight edited(SunLight sun, const LightEdit& edit);

/// Where an object is after `edit`.
glm::dmat4 placement_after(const SceneParts& parts, uint32_t object, const ObjectEdit& edit);

/// Each value that a light of `parts.light_names` has, as an edit would give it.
LightEdit values_of_light(const SceneParts& parts, uint32_t light);

}  // namespace tintype
