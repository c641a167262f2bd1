#include "session/open_scene.h"

#include <cmath>

#include "checkpoint/differences.h"
#include "checkpoint/file.h"
#include "core/files.h"
#include "core/text.h"
#include "import/edit_files.h"
#include "render/compile/precision.h"
#include "scene/edit/apply_edits.h"
#include "session/choose_camera.h"
#include "session/first_view.h"

namespace tintype {
namespace {

SceneSource amend_source(SceneSource source, const OpenRequest& request) {
    if (request.scene) {
        source.file = request.scene;
        source.is_in_a_program = false;
    }
    source.import = amended(source.import, request.import);
    if (request.environment) source.environment = request.environment;
    if (request.camera.up_axis) source.up_axis = request.camera.up_axis;
    return source;
}

/// In a view that is framed, --up cannot be a mere roll of the camera: it says which way is up in the scene.
void follow_framed_up(OpenedScene& opened, const OpenRequest& request) {
    Scene& scene = opened.scene;
    const CameraOptions& camera = request.camera;
    if (!camera.up || camera.up_axis || !is_framed(scene, camera)) return;
    const bool has_a_top =
        scene.environment_is_supplied && scene.environment && !scene.environment->image.pixels.empty();
    const bool has_floor = request.settings.over(*scene.hints).floor != FloorKind::absent;
    if (!has_floor && (!has_a_top || turn_upright(*camera.up) == scene.environment->to_world)) return;
    opened.recipe.source.up_axis = camera.up;
    set_up_axis(scene, *camera.up);
}

std::string name_of(const SceneSource& source) {
    if (source.is_in_a_program) return "scene from Python";
    return source.file ? source.file->filename().string() : "built-in scene";
}

/// As an edit, which is what a saved render records.
void adjust_environment(OpenedScene& opened, const OpenRequest& request) {
    if (!request.environment_rotation && !request.environment_strength) return;
    SceneEdits edits = begin_editing(opened.scene).edits;
    edits.environment.rotation = request.environment_rotation.value_or(edits.environment.rotation);
    edits.environment.strength = static_cast<float>(request.environment_strength.value_or(edits.environment.strength));
    if (edits == opened.scene.edited->edits) return;
    Warnings none_new;
    opened.recipe.source.edits = edits_text(edits);
    apply_edits_text(opened.scene, opened.recipe.source.edits, {}, none_new);
}

/// Leaves the scene as if it had been loaded for the request that it returns.
OpenRequest put_on_stage(OpenedScene& opened, const OpenRequest& given, Warnings& warnings) {
    OpenRequest request = on_stage(given, opened.scene);
    const SceneSource& source = opened.recipe.source = amend_source({}, request);
    restyle(opened.scene, source.import);
    if (!given.environment) replace_environment(opened.scene, *source.environment, warnings);
    if (source.up_axis) set_up_axis(opened.scene, *source.up_axis);
    return request;
}

/// `request` gains whatever the stage chooses.
OpenedScene load(const Recipe& recipe, OpenRequest& request) {
    const ReadLog log;
    Warnings warnings;
    OpenedScene opened{.scene = load_source(recipe.source, warnings), .name = name_of(recipe.source), .recipe = recipe};
    if (!request.resume && wants_stage(opened.scene, request)) request = put_on_stage(opened, request, warnings);
    opened.warnings = warnings.lines();
    if (!request.resume) follow_framed_up(opened, request);
    adjust_environment(opened, request);
    opened.recipe.fingerprint = fingerprint_of(opened.recipe.source, opened.scene, log);
    return opened;
}

/// Throws an Error that names the options, if they have left the camera without a view. Adds a warning if they have
/// left it without an up.
void check_camera(OpenedScene& opened, const CameraOptions& given) {
    const Camera& camera = opened.settings.camera;
    if (given.up && !given.up_is_an_axis && lies_along(*given.up, camera.target - camera.eye)) {
        opened.warnings.push_back(describe({"--up", "it lies along the view of the scene's camera, so another is used",
                                            "use a direction across the view"}));
    }

    std::vector<std::string> suspects;
    if (given.eye) suspects.emplace_back("--eye");
    if (given.aperture_radius) suspects.emplace_back("--aperture");
    if (given.focus_distance) suspects.emplace_back("--focus");
    if (suspects.empty()) return;
    try {
        check_view(opened.scene, opened.settings);
    } catch (const Error& error) {
        throw Error({opened.name, error.problem().cause, "change " + join(suspects)});
    }
}

OpenedScene open_anew(OpenRequest request) {
    OpenedScene opened = load({.source = amend_source({}, request)}, request);
    opened.settings = request.settings.over(*opened.scene.hints);
    const glm::ivec2 size = opened.settings.resolution =
        choose_resolution(opened.scene, request, find_scene_camera(opened.scene, request.camera));
    opened.settings.camera = choose_camera(opened.scene, request.camera, size);
    check_camera(opened, request.camera);
    opened.recipe.look = request.settings.over(*opened.scene.hints);
    return opened;
}

Checkpoint read_saved(const fs::path& file, Samples samples) {
    if (samples == Samples::left_on_disk) {
        if (std::optional<Checkpoint> header = read_checkpoint_header(file)) return std::move(*header);
    }
    return read_checkpoint(file);
}

void check_is_present(const std::optional<fs::path>& needed, const fs::path& saved, const std::string& remedy) {
    if (!needed || is_present(*needed)) return;
    throw Error({saved.string(), "it was rendered from " + needed->string() + ", which is not there", remedy});
}

/// Whether the options ask for something else than was saved, and do not merely say where its files are now.
bool is_another_source(const SceneSource& saved, const SceneSource& wanted) {
    const auto environment_name = [](const SceneSource& source) {
        return fs::path(source.environment.value_or("")).filename();
    };
    return name_of(saved) != name_of(wanted) || environment_name(saved) != environment_name(wanted) ||
           saved.import != wanted.import || saved.up_axis != wanted.up_axis || !same_edits(saved.edits, wanted.edits);
}

/// If the scene cannot be had, an empty one stands in, so that the picture can still be shown or developed.
OpenedScene load_again(const Checkpoint& saved, const fs::path& file, OpenRequest request) {
    Recipe recipe = saved.recipe;
    recipe.source = amend_source(recipe.source, request);
    try {
        if (!request.scene) check_is_present(recipe.source.file, file, "if it has moved, name it as well as --resume");
        if (!request.environment)
            check_is_present(environment_file(recipe.source), file, "if it has moved, give --env");
        return load(recipe, request);
    } catch (const Error& error) {
        if (request.scene || request.environment || is_another_source(saved.recipe.source, recipe.source)) throw;
        return {.name = name_of(recipe.source),
                .recipe = recipe,
                .closed = ClosedRender{error.problem(), saved.recipe, false}};
    }
}

OpenedScene reopen(const fs::path& file, const OpenRequest& request, Samples samples) {
    Checkpoint saved = read_saved(file, samples);
    const RenderSettings& settings = saved.accumulation.settings;
    OpenedScene opened = load_again(saved, file, request);

    RenderSettings wanted = request.settings.over({settings});
    if (opened.closed && request.camera.choice) throw Error(opened.closed->reason);
    wanted.camera = amend_camera(wanted.camera, opened.scene, request.camera, wanted.resolution);
    if (const std::optional<Problem> reason = why_not_continued(saved, file.string(), opened.recipe, wanted)) {
        const bool is_by_options = is_another_source(saved.recipe.source, opened.recipe.source) ||
                                   !settings_differences(settings, "", wanted).empty();
        if (is_by_options) throw Error(*reason);
        opened.closed = {*reason, saved.recipe};
    }
    opened.settings = settings;  // to the last bit
    opened.resumed = std::move(saved.accumulation);
    return opened;
}

}  // namespace

OpenedScene open_scene(const OpenRequest& request, Samples samples) {
    OpenedScene opened = request.resume ? reopen(*request.resume, request, samples) : open_anew(request);
    Warnings unseen;
    if (!opened.closed)
        warn_of_unseen(opened.scene, opened.settings.camera, opened.recipe.source.file.value_or("").string(), unseen);
    opened.warnings.insert(opened.warnings.end(), unseen.lines().begin(), unseen.lines().end());
    choose_development(opened.recipe, request);
    if (opened.closed) choose_development(opened.closed->recipe, request);

    return opened;
}

glm::ivec2 choose_resolution(const Scene& scene, const OpenRequest& request, std::optional<Camera> camera) {
    if (request.settings.has(&Settings::resolution)) return request.settings->resolution;
    const glm::ivec2 usual = scene.hints->resolution;
    if (request.camera.panorama) return {std::min(2 * usual.y, max_image_side), usual.y};
    if (const std::optional<glm::dmat4>& matrix = request.camera.projection_matrix) {
        naming("--projection-matrix", [&] { set_projection_matrix(camera.emplace(), *matrix, std::nullopt); });
    } else if (scene.hints.has(&Settings::resolution) || !camera) {
        return usual;
    }
    return preferred_resolution(*camera, usual.y).value_or(usual);
}

void choose_development(Recipe& recipe, const OpenRequest& request) {
    const Settings settings = request.settings.over(settings_of(recipe, {}));
    recipe.look = settings;
    recipe.denoise = settings.denoise;
    if (request.layers && request.layers->empty()) recipe.layers.clear();
    if (request.layers) recipe.layers.insert(request.layers->begin(), request.layers->end());
}

std::unique_ptr<Renderer> start_renderer(const OpenedScene& opened, const DeviceInfo& device) {
    try {
        auto renderer = std::make_unique<Renderer>(opened.scene, device);
        renderer->restart(opened.settings, film_layers_for(opened.recipe));
        return renderer;
    } catch (const Error& error) {
        Problem problem = error.problem();
        if (problem.where.empty()) problem.where = opened.name;  // the renderer knows no file names
        throw Error(problem);
    }
}

}  // namespace tintype
