#include "import/source.h"

#include "import/edit_files.h"
#include "import/environment_file.h"
#include "scene/check_scene.h"
#include "scene/edit/apply_edits.h"

namespace tintype {

Scene load_source(const SceneSource& source, Warnings& warnings) {
    if (source.is_in_a_program)
        throw Error({"", "its scene was made or changed in Python", "continue it there, with Renderer.resume"});
    Scene scene = source.file ? load_scene(*source.file, source.import, warnings) : builtin_scene();
    if (source.environment) replace_environment(scene, *source.environment, warnings);
    if (source.up_axis) set_up_axis(scene, *source.up_axis);
    apply_edits_text(scene, source.edits, source.file.value_or("").parent_path(), warnings);
    if (!source.edits.empty()) check_scene(scene, "the saved edits");
    scene.loading.corrections = warnings.corrections();
    return scene;
}

std::optional<fs::path> environment_file(const SceneSource& source) {
    if (!source.environment || !names_environment_file(*source.environment)) return std::nullopt;
    return *source.environment;
}

}  // namespace tintype
