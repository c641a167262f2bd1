#include "import/import.h"

#include <fmt/core.h>

#include <algorithm>
#include <string_view>
#include <vector>

#include "core/files.h"
#include "core/text.h"
#include "embedded/default_scene.h"
#include "import/environment_file.h"
#include "import/gltf/gltf.h"
#include "import/mitsuba/mitsuba.h"
#include "import/obj/obj.h"
#include "import/pbrt/pbrt.h"
#include "import/ply/ply.h"
#include "import/stl/stl.h"
#include "import/toml/toml.h"
#include "scene/environments.h"
#include "scene/measure.h"
#include "scene/mesh_ops.h"

namespace tintype {
namespace {

struct Format {
    std::string_view extension;
    Scene (*import)(const std::filesystem::path&, const ImportOptions&, Warnings&);
};

const std::vector<Format> formats{
    {".toml", import_toml},    {".gltf", import_gltf},   {".glb", import_gltf}, {".ply", import_ply},
    {".ply.gz", import_ply},   {".stl", import_stl},     {".obj", import_obj},  {".pbrt", import_pbrt},
    {".pbrt.gz", import_pbrt}, {".xml", import_mitsuba},
};

/// "R,G,B" or one grey level; nothing if `text` is not a list of numbers.
std::optional<glm::vec3> parse_radiance(std::string_view text) {
    if (text.find_first_not_of("0123456789.,+-eE ") != std::string_view::npos) return std::nullopt;
    std::vector<double> values;
    for (size_t start = 0, end = 0; start <= text.size(); start = end + 1) {
        end = std::min(text.find(',', start), text.size());
        values.push_back(parse_double(trim(text.substr(start, end - start))).value_or(-1));
    }
    if (values.size() == 1) values.resize(3, values.front());
    if (values.size() != 3 || std::ranges::min(values) < 0 || std::ranges::max(values) > max_coordinate) {
        throw Error({"", fmt::format("\"{}\" is not a colour for the environment", text),
                     "give three numbers of 0 or more, as in 0.5,0.7,1"});
    }
    return glm::vec3(values[0], values[1], values[2]);
}

}  // namespace

Scene import_scene(const std::filesystem::path& file, const ImportOptions& options, Warnings& warnings) {
    const std::string name = lower_case(file.filename().string());
    std::string supported;
    for (const Format& format : formats) {
        if (name.ends_with(format.extension)) return format.import(file, options, warnings);
        supported += fmt::format("{}{}", supported.empty() ? "" : ", ", format.extension);
    }
    throw Error({file.string(), "this is not a scene format that Tintype reads", "use one of " + supported});
}

Scene load_scene(const std::filesystem::path& file, const ImportOptions& options, Warnings& warnings) {
    Scene scene = import_scene(file, options, warnings);
    if (const std::string extension = lower_extension(file); extension == ".gltf" || extension == ".glb") {
        // glTF has no way to bring an environment, and its emissive materials are rarely meant to light the model.
        if (scene.point_lights.empty() && scene.suns.empty()) scene.environment = make_studio();
    } else if (!scene.objects.empty() && !has_light(scene)) {
        scene.environment = make_studio();
    }
    if (scene.objects.empty() && !scene.environment) {
        throw Error({file.string(), "the scene is empty", "add a shape or a model to it"});
    }
    return scene;
}

Scene builtin_scene() {
    Warnings unused;
    return import_toml_text(embedded::default_scene, "default.toml", unused);
}

void replace_environment(Scene& scene, const std::string& choice, Warnings& warnings) {
    const std::string name = lower_case(choice);
    std::optional<Environment> environment;
    std::optional<SunLight> sun;
    if (name == "studio") {
        environment = make_studio();
    } else if (name == "sky") {
        Sky sky = make_sky();
        environment = std::move(sky.environment);
        sun = sky.sun;
    } else if (const std::optional<glm::vec3> radiance = parse_radiance(choice)) {
        environment = Environment{.radiance = *radiance};
    } else if (name != "none") {
        if (std::error_code ignored; !std::filesystem::exists(choice, ignored)) {
            throw Error({choice, "there is no such environment", "name an image file, R,G,B, studio, sky or none"});
        }
        environment = Environment{.image = read_environment_image(choice, warnings)};
        scene.sources.emplace_back(choice);
    }
    remove_environment(scene);  // only now, so that a failure leaves the scene as it was
    scene.environment = std::move(environment);
    if (sun) scene.suns.push_back(*sun);
}

}  // namespace tintype
