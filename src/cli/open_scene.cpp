#include "cli/open_scene.h"

#include "checkpoint/differences.h"
#include "checkpoint/file.h"
#include "cli/choose_camera.h"
#include "cli/messages.h"
#include "denoise/denoiser.h"
#include "render/memory_use.h"
#include "render/precision.h"
#include "render/scene_settings.h"

namespace tintype::cli {
namespace {

namespace fs = std::filesystem;

SceneSource amend_source(SceneSource source, const Options& options) {
    if (options.scene) source.file = options.scene;
    if (options.import.frame_time) source.import.frame_time = options.import.frame_time;
    if (!options.import.variant.empty()) source.import.variant = options.import.variant;
    if (options.environment) source.environment = options.environment;
    return source;
}

OpenedScene load(const Recipe& recipe) {
    const SceneSource& source = recipe.source;
    const ReadLog log;
    Warnings warnings;
    OpenedScene opened{.scene = load_source(source, warnings),
                       .name = source.file ? source.file->filename().string() : "built-in scene",
                       .recipe = recipe};
    opened.warnings = warnings.lines();
    opened.recipe.fingerprint = fingerprint_of(source, opened.scene.sources, log);
    return opened;
}

/// What the scene asks for, seen as the options say.
RenderSettings scene_settings(const Scene& scene, const Options& options) {
    const glm::ivec2 size = options.resolution.value_or(resolution_of(scene, find_scene_camera(scene, options.camera)));
    return settings_of(scene, choose_camera(scene, options.camera, static_cast<double>(size.x) / size.y), size);
}

/// Leaves the camera alone.
RenderSettings amend_settings(RenderSettings settings, const Options& options) {
    settings.resolution = options.resolution.value_or(settings.resolution);
    settings.max_bounces = options.max_bounces.value_or(settings.max_bounces);
    settings.seed = options.seed.value_or(settings.seed);
    settings.sampler = options.sampler.value_or(settings.sampler);
    settings.filter = options.filter.value_or(settings.filter);
    settings.transparent = settings.transparent || options.transparent;
    settings.repair_normals = options.repair_normals.value_or(settings.repair_normals);
    settings.adaptive = settings.adaptive || options.adaptive;
    return settings;
}

OpenedScene open_anew(const Options& options) {
    OpenedScene opened = load({.source = amend_source({}, options)});
    opened.settings = amend_settings(scene_settings(opened.scene, options), options);
    check_camera(opened, options);
    opened.recipe.look = look_of(opened.scene);
    return opened;
}

Checkpoint read_saved(const fs::path& file, Samples samples) {
    if (samples == Samples::left_on_disk) {
        if (std::optional<Checkpoint> header = read_checkpoint_header(file)) return std::move(*header);
    }
    return read_checkpoint(file);
}

void check_is_present(const std::optional<fs::path>& needed, const fs::path& saved, const std::string& remedy) {
    std::error_code ignored;
    if (!needed || fs::exists(*needed, ignored)) return;
    throw Error({saved.string(), "it was rendered from " + needed->string() + ", which is not there", remedy});
}

OpenedScene reopen(const fs::path& file, const Options& options, Samples samples) {
    Checkpoint saved = read_saved(file, samples);
    Recipe recipe = saved.recipe;
    recipe.source = amend_source(recipe.source, options);
    if (!options.scene) check_is_present(recipe.source.file, file, "if it has moved, name it as well as --resume");
    if (!options.environment) check_is_present(environment_file(recipe.source), file, "if it has moved, give --env");

    OpenedScene opened = load(recipe);
    opened.settings = amend_settings(saved.accumulation.settings, options);
    opened.settings.camera = amend_camera(opened.settings.camera, opened.scene, options.camera);
    require_same_render(saved, file.string(), opened.recipe, opened.settings);
    opened.settings = saved.accumulation.settings;  // to the last bit
    opened.resumed = std::move(saved.accumulation);
    return opened;
}

}  // namespace

OpenedScene open_scene(const Options& options, Samples samples) {
    OpenedScene opened = options.resume ? reopen(*options.resume, options, samples) : open_anew(options);
    Warnings unseen;
    warn_of_unseen(opened.scene, opened.settings.camera, opened.recipe.source.file.value_or("").string(), unseen);
    opened.warnings.insert(opened.warnings.end(), unseen.lines().begin(), unseen.lines().end());
    choose_development(opened.recipe, options);
    opened.look = opened.recipe.look;
    return opened;
}

void report_warnings(const OpenedScene& opened, const Options& options) {
    report_warnings(opened.warnings, options.strict, opened.name);
}

void choose_development(Recipe& recipe, const Options& options) {
    recipe.look = {.exposure = options.exposure.value_or(recipe.look.exposure),
                   .tone_map = options.tone_map.value_or(recipe.look.tone_map)};
    if (options.layers && options.layers->empty()) recipe.layers.clear();
    if (options.layers) recipe.layers.insert(options.layers->begin(), options.layers->end());
    recipe.denoise = options.denoise.value_or(recipe.denoise);
}

void require_room_for_resolution(const Options& options, const Device& device) {
    if (!options.resolution) return;
    const FilmLayers layers = film_layers_for(
        {.layers = options.layers.value_or(std::set<FilmLayer>()), .denoise = options.denoise.value_or(false)});
    try {
        require_room_to_save(film_bytes_per_pixel(layers) * options.resolution->x * options.resolution->y,
                             !device.cuda_index);
    } catch (const Error& error) {
        throw Error({"--resolution", error.problem().cause, "lower it, or gather fewer layers"});
    }
}

void require_denoiser(const Recipe& recipe, const Options& options) {
    if (!options.denoise.value_or(recipe.denoise)) return;
    std::optional<Problem> absence = why_no_denoiser();
    if (!absence) return;
    absence->where = options.denoise ? "--denoise" : "the saved render asks to be denoised";
    if (!options.denoise) absence->fix = "add --no-denoise, or " + absence->fix;
    throw Error(*absence);
}

}  // namespace tintype::cli
