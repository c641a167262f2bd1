#include "cli/option_checks.h"

#include <fmt/core.h>

#include <algorithm>
#include <glm/geometric.hpp>
#include <utility>

#include "core/files.h"
#include "denoise/denoiser.h"
#include "image/write_image.h"
#include "render/memory_use.h"
#include "session/choose_camera.h"

namespace tintype::cli {
namespace {

bool is_exr(const fs::path& file) { return lower_extension(file) == ".exr"; }

bool is_output(const fs::path& file) { return has_image_extension(file) || is_video(file); }

void refuse_if(bool wrong, const Problem& problem) {
    if (wrong) throw UsageError(problem);
}

/// -o takes every name that follows it, so in `-o a.png scene.toml` it takes the scene too.
void take_scene_from_outputs(Options& options) {
    std::vector<fs::path>& outputs = options.outputs;
    if (options.scene || outputs.empty()) return;
    const auto stray = std::find_if_not(outputs.begin() + 1, outputs.end(), is_output);
    if (stray == outputs.end()) return;
    options.scene = *stray;
    outputs.erase(stray);
}

void take_saved_render_from_scene(Options& options) {
    if (!options.scene || !is_exr(*options.scene)) return;
    refuse_if(options.resume.has_value(), {"", "two saved renders are named", "add them up with `tintype merge`"});
    options.resume = std::exchange(options.scene, std::nullopt);
}

void check_output_formats(const Options& options) {
    for (const fs::path& file : options.outputs) {
        refuse_if(is_video(file) && !options.makes_frames(),
                  {"-o", fmt::format("\"{}\" is a video, which needs frames", file.string()),
                   "render it with --turntable N or --animate FPS"});
        refuse_if(!is_output(file),
                  {"-o", fmt::format("\"{}\" is not an image format that Tintype writes", file.string()),
                   "end the name with .exr, .pfm, .hdr, .png or .jpg, or for a video .mp4 or .webm"});
    }
}

/// Turns a matrix into the options that it stands for.
void settle_pose(Options& options) {
    if (!options.world_to_camera && !options.view_matrix) return;
    CameraOptions& given = options.camera;
    const std::string name = options.view_matrix ? "--view-matrix" : "--world-to-camera";
    refuse_if((options.world_to_camera && options.view_matrix) || given.eye || given.target || given.up || given.choice,
              {name, "another option places the camera too", "give one of them"});
    Camera camera;
    try {
        options.view_matrix ? set_view_matrix(camera, *options.view_matrix, given.projection_matrix)
                            : set_world_to_camera(camera, *options.world_to_camera);
    } catch (const Error& error) {
        throw UsageError({name, error.problem().cause, error.problem().fix});
    }
    given.eye = camera.eye;
    given.target = camera.target;
    given.up = camera.up;
    given.mirrored = camera.mirrored;
}

void check_lens_options(const Options& options) {
    const CameraOptions& camera = options.camera;
    refuse_if(camera.lenses() > 1,
              {"", "--fov, --intrinsics, --projection-matrix and --panorama each choose the lens", "give one of them"});
    refuse_if(camera.panorama && camera.aperture_radius > 0, {"--aperture", "a panorama has no lens", "leave it out"});
    const bool has_no_target =
        options.world_to_camera || options.view_matrix || options.cameras.value_or("all") != "all";
    refuse_if(has_no_target && camera.aperture_radius > 0 && !camera.focus_distance,
              {"--aperture", "a camera that a matrix places has no target to focus on", "give --focus too"});
    refuse_if(camera.intrinsics && !options.resume && !options.settings.has(&Settings::resolution),
              {"--intrinsics", "they are in pixels", "give the --resolution that they are for"});
}

void check_camera_options(const CameraOptions& camera) {
    refuse_if(camera.eye.has_value() != camera.target.has_value(), {"", "--eye and --target go together", "give both"});
    refuse_if(camera.up && !(glm::length(*camera.up) > 0),
              {"--up", "it has no length", "use a direction, such as 0,1,0"});
    if (!camera.eye) return;
    refuse_if(camera.choice.has_value(), {"", "--camera and --eye each choose the view", "give one of them"});

    const glm::dvec3 forward = *camera.target - *camera.eye;
    refuse_if(!(glm::length(forward) > 0), {"", "--eye and --target are the same point", "move one"});
    refuse_if(camera.up && lies_along(*camera.up, forward),
              {"--up", "it lies along the line from --eye to --target", "use a direction across the view"});
}

void check_frame_options(const Options& options) {
    const std::array kinds{options.snapshots, !!options.turntable, !!options.frames_per_second, !!options.cameras,
                           !!options.orbit};
    refuse_if(
        std::ranges::count(kinds, true) > 1,
        {"", "--snapshots, --turntable, --animate, --cameras and --orbit each number the files", "give one of them"});
    refuse_if(options.spin && !options.turntable, {"--spin", "there is no turntable", "add --turntable N"});
    refuse_if(options.video_rate && std::ranges::none_of(options.outputs, is_video),
              {"--fps", "no output is a video", "add -o film.mp4"});
    refuse_if((options.cameras || options.orbit) && std::ranges::all_of(options.outputs, is_video),
              {options.orbit ? "--orbit" : "--cameras", "the poses name image files, and every output is a video",
               "add -o view.png"});
    refuse_if(options.cameras && (options.camera.eye || options.camera.choice || options.camera.up),
              {"--cameras", "another option places the camera too", "give one of them"});
    refuse_if(options.motion_to && options.makes_frames(),
              {"--motion-to", "the motion of a frame leads to the one before it", "leave it out"});
    refuse_if(options.resume && options.makes_frames(),
              {"", "--resume continues one image, not a sequence",
               "run the sequence's own command again: it skips the frames that are finished"});
}

void check_shard_options(const Options& options) {
    if (!options.shard) return;
    refuse_if(options.settings->noise_percent.has_value(),
              {"", "--noise cannot stop a shard, which sees only its own samples",
               "use --spp, and give --noise to `tintype render --resume` on the merged file"});
    refuse_if(std::ranges::none_of(options.outputs, is_exr),
              {"--shard", "only an EXR can be merged", fmt::format("add -o shard-{}.exr", options.shard->index)});
}

void settle_render(Options& options) {
    if (options.outputs.empty() && options.resume) options.outputs = {*options.resume};
    refuse_if(options.outputs.empty(), {"", "render needs a file to write", "add -o image.png or -o image.exr"});
    check_frame_options(options);
    check_shard_options(options);
}

void check_merge(const Options& options) {
    refuse_if(options.inputs.empty(), {"", "merge needs renders to add up", "name the EXR files"});
    refuse_if(options.outputs.empty(), {"", "merge needs a file to write", "add -o image.exr"});
    for (const fs::path& file : options.inputs) {
        refuse_if(has_image_extension(file) && !is_exr(file),
                  {file.string(), "only an EXR holds samples to merge", "to write this file, put -o before it"});
    }
}

}  // namespace

void settle_options(Options& options) {
    if (options.command == Command::render) take_scene_from_outputs(options);
    take_saved_render_from_scene(options);
    check_output_formats(options);
    settle_pose(options);
    check_lens_options(options);
    check_camera_options(options.camera);
    options.camera.up_is_an_axis = options.turntable || options.orbit;
    if (options.command == Command::render) settle_render(options);
    if (options.command == Command::merge) check_merge(options);
    refuse_if(options.command == Command::compare && options.inputs.size() != 2,
              {"", fmt::format("compare needs two images, not {}", options.inputs.size()),
               "name the one to judge, then the reference"});
}

void require_room_for_resolution(const Options& options, const DeviceInfo& device) {
    if (!options.settings.has(&Settings::resolution)) return;
    Recipe recipe;
    choose_development(recipe, options);
    const glm::ivec2 size = options.settings->resolution;
    try {
        require_room_to_save(film_layers_for(recipe).bytes_per_pixel() * size.x * size.y, !device.cuda_index);
    } catch (const Error& error) {
        throw Error({"--resolution", error.problem().cause, "lower it, or gather fewer layers"});
    }
}

void require_denoiser(const Recipe& recipe, const Options& options) {
    const bool is_given = options.settings.has(&Settings::denoise);
    if (!(is_given ? options.settings->denoise : recipe.denoise)) return;
    std::optional<Problem> absence = why_no_denoiser();
    if (!absence) return;
    absence->where = is_given ? "--denoise" : "the saved render asks to be denoised";
    if (!is_given) absence->fix = "add --no-denoise, or " + absence->fix;
    throw Error(*absence);
}

}  // namespace tintype::cli
