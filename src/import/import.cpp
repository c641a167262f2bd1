#include "import/import.h"

#include <fmt/core.h>

#include <algorithm>
#include <new>
#include <string_view>
#include <vector>

#include "core/files.h"
#include "core/folder_listings.h"
#include "core/parallel.h"
#include "core/text.h"
#include "embedded/default_scene.h"
#include "image/write_image.h"
#include "import/environment_file.h"
#include "import/formats.h"
#include "import/image_loader.h"
#include "scene/check_scene.h"
#include "scene/edit/apply_edits.h"
#include "scene/environments.h"
#include "scene/geometry/creases.h"
#include "scene/geometry/inverted.h"
#include "scene/geometry/measure.h"
#include "scene/presets.h"

namespace tintype {
namespace {

struct Format {
    std::string_view extension;
    Scene (*import)(const fs::path&, const ImportOptions&, Warnings&);
    bool may_be_animated = false;
};

/// Those that say most about a scene come first.
const std::vector<Format> formats{
    {".toml", import_toml, true},
    {".pbrt", import_pbrt},
    {".pbrt.gz", import_pbrt},
    {".xml", import_mitsuba},
    {".glb", import_gltf, true},
    {".gltf", import_gltf, true},
    {".usdz", import_usd, true},
    {".usd", import_usd, true},
    {".usda", import_usd, true},
    {".usdc", import_usd, true},
    {".fbx", import_with_assimp, true},
    {".dae", import_with_assimp, true},
    {".step", import_cad},
    {".stp", import_cad},
    {".obj", import_obj},
    {".3mf", import_3mf},
    {".3ds", import_with_assimp, true},
    {".iges", import_cad},
    {".igs", import_cad},
    {".ply", import_ply},
    {".ply.gz", import_ply},
    {".stl", import_stl},
    {".off", import_off},
    {".zip", import_zip, true},
};

const Format* format_of(const fs::path& file) {
    const std::string name = lower_case(file.filename().string());
    const auto format = std::ranges::find_if(formats, [&](const Format& f) { return name.ends_with(f.extension); });
    return format != formats.end() ? &*format : nullptr;
}

Error unsupported(const fs::path& file) {
    const std::string supported = join(formats, ", ", &Format::extension);
    if (is_folder(file)) {
        return Error({file.string(), "this is a folder", "name a scene file in it: one of " + supported});
    }
    const std::string advice = lower_extension(file) == ".mtl" ? "open the .obj that uses it"
                               : has_image_extension(file)     ? "an image can light a scene, with --env"
                                                               : "most programs can export .glb";
    return Error({file.string(), "this is not a scene format that Tintype reads",
                  fmt::format("use one of {} ({})", supported, advice)});
}

}  // namespace

ImportOptions amended(ImportOptions options, const ImportOptions& changes) {
    const auto& [frame_time, variant, defines, animation, default_material, crease_angle, point_size, is_complete] =
        changes;
    if (is_complete) return changes;
    if (frame_time) options.frame_time = frame_time;
    if (!variant.empty()) options.variant = variant;
    for (const auto& [name, value] : defines) options.defines[name] = value;
    if (!animation.empty()) options.animation = animation;
    if (!default_material.empty()) options.default_material = default_material;
    if (crease_angle) options.crease_angle = crease_angle;
    if (point_size) options.point_size = point_size;
    return options;
}

bool is_scene_file(const fs::path& file) { return format_of(file) != nullptr; }

bool may_be_animated(const fs::path& file) { return is_scene_file(file) && format_of(file)->may_be_animated; }

std::ptrdiff_t format_rank(const fs::path& file) { return format_of(file) - formats.data(); }

Scene import_scene(const fs::path& file, const ImportOptions& options, Warnings& warnings) {
    const Format* format = format_of(file);
    if (format == nullptr) throw unsupported(file);

    const FolderListings listings;
    Scene scene = format->import(file, options, warnings);
    if (!scene.edited) drop_repeated_sources(scene);  // else its base's have been dropped
    return scene;
}

void make_ready(Scene& scene, const fs::path& file, const ImportOptions& options, Warnings& warnings) {
    if (scene.edited) return;  // its base has been, and the dark may be an edit
    if (turn_glass_outwards(scene)) warnings.note(Correction::inverted_glass);
    const bool has_lamps = !scene.point_lights.empty() || !scene.suns.empty() || scene.environment;
    if (scene.conventions.emission_only_glows ? !has_lamps : !scene.objects.empty() && !has_light(scene)) {
        scene.environment = make_studio();
        scene.environment_is_supplied = true;
        open_outlines(scene);
    }
    if (scene.objects.empty() && !scene.environment) {
        throw Error({file.string(), "the scene is empty", "add a shape or a model to it"});
    }
    scene.origin = {.file = fs::absolute(file)};
    restyle(scene, options);
}

void restyle(Scene& scene, const ImportOptions& options) {
    scene.origin.import = options;
    scene.origin.import.is_complete = false;  // these are for the base itself
    if (!options.default_material.empty()) {
        const std::vector<Lobe> lobes = metallic_roughness_lobes(preset_named(options.default_material).surface);
        for (Material& material : scene.materials) {
            if (material.is_placeholder) material.lobes = lobes;
        }
    }
    if (!options.crease_angle) return;
    for_each_index(scene.meshes.size(), [&](size_t i) {
        if (!scene.meshes[i].is_cloud() && is_faceted(scene.meshes[i]))
            smooth_within_creases(scene.meshes[i], glm::radians(*options.crease_angle));
    });
}

Scene load_scene(const fs::path& file, const ImportOptions& options, Warnings& warnings) {
    const auto started = std::chrono::system_clock::now();
    warnings.note_file(file);
    try {
        Scene scene = import_scene(file, options, warnings);
        check_scene(scene, file.string());
        if (scene.objects.empty() && !scene.environment && !scene.edited && !warnings.empty()) {
            throw Error({file.string(), "the scene is empty", "see the warning: " + warnings.lines().front()});
        }
        make_ready(scene, file, options, warnings);
        const auto may_have_parameters = [](const fs::path& source) {
            return lower_extension(source) == ".xml" || lower_extension(source) == ".zip";
        };
        if (!options.defines.empty() && std::ranges::none_of(scene.sources, may_have_parameters)) {
            warnings.add({"-D", "only a Mitsuba scene has parameters, so it is ignored", ""});
        }
        if (!options.animation.empty() && !scene.animation_seconds)
            warnings.add(
                {file.string(), fmt::format("it has no animation, so \"{}\" is ignored", options.animation), ""});
        scene.loading = {started, warnings.files()};
        return scene;
    } catch (const Error& error) {
        throw LoadError(error.problem(), {started, warnings.files()});
    } catch (const std::bad_alloc&) {
        throw LoadError(
            {file.string(), "memory ran out while it was loading", "use a smaller scene or a larger computer"},
            {started, warnings.files()});
    }
}

Scene builtin_scene() {
    Warnings unused;
    return import_toml_text(embedded::default_scene, "default.toml", unused);
}

void replace_environment(Scene& scene, const std::string& choice, Warnings& warnings) {
    set_surroundings(scene, load_environment_choice(choice, warnings));
    // A model's exposure is raised only for its own faint lights.
    const bool file_set_exposure = scene.edited != nullptr;
    if (scene.conventions.is_model && !file_set_exposure && scene.hints->exposure > 0) {
        scene.hints.forget(setting_of(&Settings::exposure));
    }
}

}  // namespace tintype
