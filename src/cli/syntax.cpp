#include "cli/syntax.h"

#include <fmt/core.h>

#include "core/text.h"
#include "scene/settings.h"
#include "scene/studios.h"
#include "session/sequence.h"

namespace tintype::cli {
namespace {

using Value = const OptionValue&;

constexpr double max_frames_per_second = 1000;

constexpr const char* examples = R"(Examples:
  tintype                                  look at the built-in scene
  tintype model.glb --env sunset.hdr       look at a model under a captured sky
  tintype render scene.pbrt --spp 1024 -o image.exr image.png
  tintype render scene.toml --noise 1 --time 600 --denoise -o poster.png
  tintype render model.glb --env softbox --floor shadow --backdrop white -o product.png
  tintype render --resume image.exr --spp 4096
  tintype image.exr                        reopen that view, and keep converging

`tintype COMMAND --help` lists a command's options.)";

constexpr const char* cluster_examples = R"(Examples:
  mpirun -n 8 --bind-to none tintype-mpi render scene.pbrt --spp 65536 -o image.exr
  mpirun -n 4 --bind-to none tintype-mpi render --resume image.exr

`tintype-mpi render --help` lists the options.)";

OptionSyntax flag(std::string name, std::string help, bool& value) {
    return {std::move(name), "", std::move(help), [&value](Value) { value = true; }, Takes::nothing};
}

OptionSyntax output_option(Options& options, std::string help, Takes takes) {
    return {"-o,--output", "FILE", std::move(help), [&](Value value) { options.outputs.emplace_back(value.text()); },
            takes};
}

OptionSyntax overwrite_option(Options& options) {
    return flag("--overwrite", "Replace an EXR of a long render, instead of moving it aside", options.overwrite);
}

/// `usual` is the default of a setting for which that depends on the command.
OptionSyntax setting_option(Options& options, const Setting& setting, std::string_view usual) {
    const bool is_bare = setting.placeholder.empty();
    return {std::string(setting.option), std::string(setting.placeholder),
            fmt::format(fmt::runtime(setting.help), usual),
            [&, is_bare](Value value) { options.settings.set(setting, is_bare ? true : value.setting(setting)); },
            is_bare ? Takes::nothing : Takes::one};
}

Section settings_section(Options& options, std::string heading, Setting::Affects affects, std::string_view usual = "") {
    Section section{std::move(heading)};
    for (const Setting& setting : all_settings()) {
        if (setting.affects == affects && !setting.of_the_stage)
            section.options.push_back(setting_option(options, setting, usual));
    }
    return section;
}

Section stage_section(Options& options) {
    Section section{"Stage"};
    for (const Setting& setting : all_settings()) {
        if (setting.of_the_stage) section.options.push_back(setting_option(options, setting, ""));
    }
    return section;
}

OptionSyntax resume_option(Options& options, std::string help) {
    return {"--resume", "FILE.exr", std::move(help), [&](Value value) { options.resume = value.text(); }};
}

Section joined(Section section, const std::vector<OptionSyntax>& more) {
    section.options.insert(section.options.end(), more.begin(), more.end());
    return section;
}

Section scene_section(Options& options) {
    return {"Scene",
            {{"SCENE", "", "A scene or a model, a zip that holds one, or a saved EXR [the built-in scene]",
              [&](Value value) { options.scene = value.text(); }},
             {"--env", fmt::format("FILE|R,G,B|{}|sky|none", join(studios(), "|", &Studio::name)),
              "Replace the environment", [&](Value value) { options.environment = value.environment(); }},
             {"--env-rotation", "DEGREES", "Turn the environment, anticlockwise from above",
              [&](Value value) { options.environment_rotation = value.number(-360, 360); }},
             {"--env-strength", "FACTOR", "Multiply the environment's light",
              [&](Value value) { options.environment_strength = value.number(0, 1e12); }},
             {"--animation", "NAME|INDEX", "Play one of a model's clips [all that can play together]",
              [&](Value value) { options.import.animation = value.text(); }},
             {"--frame-time", "SECONDS", "Pose an animation at this time [the rest pose]",
              [&](Value value) { options.import.frame_time = value.number(0, max_seconds); }},
             {"--variant", "NAME", "Use a variant of a glTF or USD model",
              [&](Value value) { options.import.variant = value.text(); }},
             {"--default-material", "PRESET", "For surfaces that have none, such as clay, steel or glass [matte grey]",
              [&](Value value) { options.import.default_material = value.preset(); }},
             {"--smooth", "DEGREES", "Shade faceted meshes smoothly, but for edges sharper than this",
              [&](Value value) { options.import.crease_angle = value.number(0, 180); }},
             {"--point-size", "WIDTH", "Of points and lines, in the model's units [to suit their spacing]",
              [&](Value value) { options.import.point_size = value.positive_number(1e9); }},
             {"-D,--define", "NAME=VALUE", "Set a Mitsuba scene's parameter; repeat -D for several",
              [&](Value value) {
                  const auto [name, text] = value.definition();
                  options.import.defines[name] = text;
              },
              Takes::each},
             {"--up-axis", "y|z", "The scene's up, for the view and for a supplied environment [y]",
              [&](Value value) { options.camera.up_axis = value.axis(); }}}};
}

Section stopping_section(Options& options, const std::string& default_samples) {
    return settings_section(options, "When to stop (at the first one reached)", Setting::Affects::stopping,
                            default_samples);
}

Section camera_section(Options& options) {
    CameraOptions& camera = options.camera;
    return {"Camera",
            {{"--camera", "NAME|INDEX", "One of the scene's cameras, counted from 0 [the first]",
              [&](Value value) { camera.choice = value.text(); }},
             {"--eye", "X,Y,Z", "Look from here; needs --target", [&](Value value) { camera.eye = value.vector(); }},
             {"--target", "X,Y,Z", "Look at this point", [&](Value value) { camera.target = value.vector(); }},
             {"--up", "X,Y,Z", "The direction that is up in the picture [the --up-axis]",
              [&](Value value) { camera.up = value.vector(); }},
             {"--world-to-camera", "MATRIX", "Place it as OpenCV does: 12 or 16 numbers, row by row",
              [&](Value value) { options.world_to_camera = value.matrix(); }},
             {"--view-matrix", "MATRIX", "Place it as OpenGL does",
              [&](Value value) { options.view_matrix = value.matrix(); }},
             {"--projection-matrix", "MATRIX", "Take the lens from an OpenGL projection",
              [&](Value value) { camera.projection_matrix = value.matrix(); }},
             {"--intrinsics", "FX,FY,CX,CY", "OpenCV's, in the pixels of --resolution",
              [&](Value value) { camera.intrinsics = value.intrinsics(); }},
             flag("--panorama", "See all around, by longitude and latitude", camera.panorama),
             {"--fov", "DEGREES", "Vertical field of view",
              [&](Value value) { camera.fov_degrees = value.number(0.001, 179.9); }},
             {"--aperture", "DIAMETER", "Width of the lens in scene units; 0 is a pinhole",
              [&](Value value) { camera.aperture_radius = value.number(0, max_distance) / 2; }},
             {"--focus", "DISTANCE", "Distance to the plane in focus [to the target]",
              [&](Value value) { camera.focus_distance = value.positive_number(max_distance); }}}};
}

/// What can still be chosen once the samples have been taken.
Section developing_section(Options& options) {
    const std::string layers = join(saved_layers(), ", ", &LayerInfo::name);
    return joined(settings_section(options, "Picture", Setting::Affects::picture),
                  {{"--no-denoise", "", "Do not denoise, even if the saved render was denoised",
                    [&](Value) { options.settings.set(&Settings::denoise, false); }, Takes::nothing},
                   {"--layers", "LIST|all|none", "Add to an EXR: passes, " + layers,
                    [&](Value value) { options.layers = value.layers(); }}});
}

Section rendering_section(Options& options, std::string_view default_resolution) {
    return joined(settings_section(options, "Rendering", Setting::Affects::samples, default_resolution),
                  {{"--device", "auto|cpu|cuda|cuda:N", "Where to render [a GPU, else the CPU]",
                    [&](Value value) { options.device = value.device(); }},
                   {"--tracer", "auto|software|optix", "What traces the rays [optix on a card with RT cores]",
                    [&](Value value) { options.tracer = value.tracer(); }}});
}

Section keeping_section(Options& options) {
    return {
        "Output",
        {output_option(options, ".exr, .pfm and .hdr are linear; .png, .jpg, .mp4 and .webm are as the viewer shows",
                       Takes::many),
         overwrite_option(options),
         resume_option(options, "Continue a saved render; with no -o, in the same file"),
         {"--checkpoint", "SECONDS|off", fmt::format("Save the samples this often [{}]", default_checkpoint_seconds),
          [&](Value value) { options.checkpoint_seconds = value.interval(); }},
         {"--shard", "I/N", "Take part I, from 0, of N of the --spp samples, for `tintype merge`",
          [&](Value value) { options.shard = value.shard(); }}}};
}

Section frames_section(Options& options) {
    return {
        "Frames (a rerun of a sequence skips those finished)",
        {flag("--snapshots", "Also save at 1, 2, 4, ... samples", options.snapshots),
         {"--turntable", "N", "Write N numbered frames, once around the subject",
          [&](Value value) { options.turntable = value.whole_number(1, max_frames); }},
         flag("--spin", "Turn the subject on the turntable, and leave the camera and the lights", options.spin),
         {"--fps", "FPS", fmt::format("Frames a second of a video [those of --animate, else {}]", default_video_rate),
          [&](Value value) { options.video_rate = value.positive_number(max_frames_per_second); }},
         {"--animate", "FPS", "Write numbered frames of the scene's animation",
          [&](Value value) { options.frames_per_second = value.positive_number(max_frames_per_second); }},
         {"--cameras", "FILE|all", "Write a frame for each camera of a transforms.json, a COLMAP model or the scene",
          [&](Value value) { options.cameras = value.text(); }},
         {"--orbit", "N", "Write N views from all around the subject, and their poses",
          [&](Value value) { options.orbit = value.whole_number(1, max_frames); }},
         {"--motion-to", "NAME|INDEX", "The camera that one image's motion layer leads to",
          [&](Value value) { options.motion_to = value.text(); }}}};
}

Section message_section(Options& options) {
    return {"Messages",
            {flag("--strict", "Treat warnings as errors", options.strict),
             flag("-q,--quiet", "Print no progress", options.quiet),
             flag("--json", "Print the result as one JSON object on standard output", options.json)}};
}

Section inputs_section(Options& options, std::string name, std::string help) {
    return {"Input",
            {{std::move(name), "", std::move(help), [&](Value value) { options.inputs.emplace_back(value.text()); },
              Takes::many}}};
}

CommandSyntax view_syntax(Options& options) {
    return {
        Command::view,
        "view",
        "Watch a scene converge in a window (the default command)",
        {joined(scene_section(options),
                {resume_option(options, "Reopen a saved render, and keep converging"),
                 flag("--no-stage", "Open a model as render does, with no floor, backdrop or lighting of the viewer's",
                      options.no_stage)}),
         stopping_section(options, "no limit"), camera_section(options), stage_section(options),
         developing_section(options), rendering_section(options, "follows the window"), message_section(options)},
        "In the window, H lists the mouse and keyboard controls."};
}

CommandSyntax render_syntax(Options& options) {
    return {
        Command::render,
        "render",
        "Render a scene to image files, with no window",
        {keeping_section(options), scene_section(options),
         stopping_section(options, "with no other limit: the scene's, else 256"), camera_section(options),
         stage_section(options), developing_section(options), rendering_section(options, "the scene's, else 720 rows"),
         frames_section(options), message_section(options)},
        "Ctrl+C saves what has accumulated, and prints the command that continues it."};
}

CommandSyntax merge_syntax(Options& options) {
    return {Command::merge,
            "merge",
            "Add up shards of a render, or runs with different seeds",
            {inputs_section(options, "FILE.exr", "Renders of the same scene and view that share no samples"),
             {"Output",
              {output_option(options, "Any format that render writes; repeat -o for several", Takes::each),
               overwrite_option(options)}},
             developing_section(options),
             message_section(options)},
            "Example: tintype merge shard-*.exr -o image.exr -o image.png"};
}

Section screenshot_section(Options& options) {
    OptionSyntax exposure = setting_option(options, setting_of(&Settings::exposure), "");
    OptionSyntax tone_map = setting_option(options, setting_of(&Settings::tone_map), "");
    exposure.help = "Develop linear images at this exposure [the saved render's, else 0]";
    tone_map.help = "Develop linear images with this curve [the saved render's, else agx]";
    OptionSyntax dither = setting_option(options, setting_of(&Settings::dither), "");
    dither.help = "Dither what is developed, as a PNG of Tintype's is [the saved render's, else off]";
    return {"Comparing with a screenshot", {exposure, tone_map, dither}};
}

Section thresholds_section(Options& options) {
    const auto adds = [&](Fails fails) {
        return [&options, fails](Value value) { options.thresholds.push_back(value.threshold(fails)); };
    };
    return {
        "When to exit with 3 (repeat for several)",
        {{"--fail-above", "METRIC=VALUE",
          "Limit flip, relative_mse, relative_error, brightness_ratio or skipped_pixels", adds(Fails::above),
          Takes::each},
         {"--fail-below", "METRIC=VALUE", "Limit psnr, ssim or brightness_ratio", adds(Fails::below), Takes::each}}};
}

CommandSyntax compare_syntax(Options& options) {
    return {Command::compare,
            "compare",
            "Measure how two images differ, and whether by noise or by bias",
            {inputs_section(options, "IMAGE", "Two images of one shape: the one to judge, then the reference"),
             {"Output",
              {output_option(options, "Write an image of the error; repeat -o for several", Takes::each),
               overwrite_option(options)}},
             screenshot_section(options),
             thresholds_section(options),
             message_section(options)},
            "Example: tintype compare mine.exr reference.exr -o error.png"};
}

CommandSyntax info_syntax(Options& options) {
    return {Command::info,
            "info",
            "Describe a scene or a saved render: counts, bounds, cameras, memory and warnings",
            {joined(scene_section(options),
                    {setting_option(options, setting_of(&Settings::resolution), "the scene's, else 720 rows")}),
             message_section(options)}};
}

CommandSyntax doctor_syntax(Options& options) {
    return {Command::doctor,
            "doctor",
            "Check the driver, GPUs, OptiX, OpenGL, interop and denoiser, and give remedies",
            {{"Checks", {flag("--speed", "Also time each tracer on each GPU, or else on the CPU", options.speed)}}}};
}

}  // namespace

ProgramSyntax tintype_syntax(Options& options) {
    return {"tintype",
            "Tintype: open any scene, watch it converge to the true image, keep every sample.",
            {view_syntax(options), render_syntax(options), merge_syntax(options), compare_syntax(options),
             info_syntax(options), doctor_syntax(options)},
            examples};
}

ProgramSyntax tintype_mpi_syntax(Options& options) {
    CommandSyntax render = render_syntax(options);
    render.summary = "Render a scene to image files, sharing its samples among the ranks";
    render.footer =
        "Each rank takes a GPU of its node, else the CPU. Rank 0 writes the files.\n--adaptive and "
        "sequences of frames are for `tintype render` alone.";
    return {"tintype-mpi", "Tintype on many GPUs and many machines.", {render}, cluster_examples};
}

}  // namespace tintype::cli
