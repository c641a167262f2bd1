#include "checkpoint/source.h"

#include "core/text.h"

namespace tintype {

Scene load_source(const SceneSource& source, Warnings& warnings) {
    Scene scene = source.file ? load_scene(*source.file, source.import, warnings) : builtin_scene();
    if (source.environment) replace_environment(scene, *source.environment, warnings);
    if (!source.edits.empty()) throw Error({"", "this build cannot repeat a viewer's edits", ""});
    return scene;
}

std::optional<std::filesystem::path> environment_file(const SceneSource& source) {
    if (!source.environment) return std::nullopt;
    const std::string name = lower_case(*source.environment);
    const bool is_colour = name.find_first_not_of("0123456789.,+-e ") == std::string::npos;
    if (is_colour || name == "none" || name == "studio" || name == "sky") return std::nullopt;
    return *source.environment;
}

}  // namespace tintype
