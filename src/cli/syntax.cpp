#include "cli/syntax.h"

#include <fmt/core.h>

#include <array>

#include "frames/sequence.h"
#include "render/settings.h"

namespace tintype::cli {
namespace {

using Value = const OptionValue&;

// Each in the order of its enumeration.
constexpr std::array<std::string_view, 2> sampler_choices{"sobol", "philox"};
constexpr std::array<std::string_view, 3> filter_choices{"box", "tent", "gaussian"};
constexpr std::array<std::string_view, 2> switch_choices{"off", "on"};

constexpr double max_stops = 64;
constexpr double max_noise_percent = 100;
constexpr double max_frames_per_second = 1000;

constexpr const char* examples = R"(Examples:
  tintype                                  look at the built-in scene
  tintype model.glb --env sunset.hdr       look at a model under a captured sky
  tintype render scene.pbrt --spp 1024 -o image.exr image.png
  tintype render scene.toml --noise 1 --time 600 --denoise -o poster.png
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

OptionSyntax resolution_option(Options& options, std::string help) {
    return {"--resolution", "WxH", std::move(help), [&](Value value) { options.resolution = value.resolution(); }};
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
            {{"SCENE", "", "A glTF, pbrt, Mitsuba, TOML, OBJ, PLY or STL file, or a saved EXR [the built-in scene]",
              [&](Value value) { options.scene = value.text(); }},
             {"--env", "FILE|R,G,B|studio|sky|none", "Replace the environment",
              [&](Value value) { options.environment = value.environment(); }},
             {"--frame-time", "SECONDS", "Pose an animation at this time [the rest pose]",
              [&](Value value) { options.import.frame_time = value.number(0, max_seconds); }},
             {"--variant", "NAME", "Use a glTF material variant",
              [&](Value value) { options.import.variant = value.text(); }}}};
}

Section stopping_section(Options& options, const std::string& default_samples) {
    return {"When to stop (at the first one reached)",
            {{"--spp", "N", fmt::format("Samples a pixel, in all [{}]", default_samples),
              [&](Value value) { options.samples = value.whole_number(1, max_samples_per_pixel); }},
             {"--time", "SECONDS", "Time spent rendering in this run, not counting loading",
              [&](Value value) { options.seconds = value.positive_number(max_seconds); }},
             {"--noise", "PERCENT", "Relative standard error of the image",
              [&](Value value) { options.noise_percent = value.positive_number(max_noise_percent); }}}};
}

Section camera_section(CameraOptions& camera) {
    return {"Camera",
            {{"--camera", "NAME|INDEX", "One of the scene's cameras, counted from 0 [the first]",
              [&](Value value) { camera.choice = value.text(); }},
             {"--eye", "X,Y,Z", "Look from here; needs --target", [&](Value value) { camera.eye = value.vector(); }},
             {"--target", "X,Y,Z", "Look at this point", [&](Value value) { camera.target = value.vector(); }},
             {"--up", "X,Y,Z", "The direction that is up [0,1,0]", [&](Value value) { camera.up = value.vector(); }},
             {"--fov", "DEGREES", "Vertical field of view",
              [&](Value value) { camera.fov_degrees = value.number(0.001, 179.9); }},
             {"--aperture", "DIAMETER", "Width of the lens in scene units; 0 is a pinhole",
              [&](Value value) { camera.aperture_radius = value.number(0, max_distance) / 2; }},
             {"--focus", "DISTANCE", "Distance to the plane in focus [to the target]",
              [&](Value value) { camera.focus_distance = value.positive_number(max_distance); }}}};
}

/// What can still be chosen once the samples have been taken.
Section developing_section(Options& options) {
    return {"Picture",
            {{"--exposure", "STOPS", "Brightens the window, PNG and JPEG [the scene's, else 0]",
              [&](Value value) { options.exposure = value.number(-max_stops, max_stops); }},
             {"--tonemap", "agx|aces|neutral|srgb", "Tone curve for the same [the scene's, else agx]",
              [&](Value value) { options.tone_map = static_cast<ToneMap>(value.choice(tone_map_names)); }},
             {"--denoise", "", "Denoise what is shown; an EXR gets it as a layer of its own",
              [&](Value) { options.denoise = true; }, Takes::nothing},
             {"--no-denoise", "", "Do not, though the saved render was denoised",
              [&](Value) { options.denoise = false; }, Takes::nothing},
             {"--layers", "LIST|all|none", "Add to an EXR: albedo,normal,depth,position,variance,samples",
              [&](Value value) { options.layers = value.layers(); }}}};
}

Section picture_section(Options& options, const std::string& default_resolution) {
    return joined(developing_section(options),
                  {resolution_option(options, fmt::format("Size in pixels [{}]", default_resolution)),
                   flag("--transparent", "Hide the environment; alpha is coverage", options.transparent)});
}

Section rendering_section(Options& options) {
    return {"Rendering",
            {{"--device", "auto|cpu|cuda|cuda:N", "Where to render [a GPU, else the CPU]",
              [&](Value value) { options.device = value.device(); }},
             {"--max-bounces", "N|none", "0 is emission alone, 1 direct light [the scene's, else none]",
              [&](Value value) { options.max_bounces.emplace(value.bounce_limit()); }},
             {"--seed", "N", "Chooses the random numbers [the scene's, else 0]",
              [&](Value value) { options.seed = value.whole_number(0, UINT64_MAX); }},
             {"--sampler", "sobol|philox", "Stratified or independent samples [the scene's, else sobol]",
              [&](Value value) { options.sampler = static_cast<SamplerKind>(value.choice(sampler_choices)); }},
             {"--filter", "box|tent|gaussian", "Pixel filter [the scene's, else gaussian]",
              [&](Value value) { options.filter = static_cast<PixelFilter>(value.choice(filter_choices)); }},
             {"--repair-normals", "on|off", "Mend black patches and jagged shadows [off for pbrt and Mitsuba]",
              [&](Value value) { options.repair_normals = value.choice(switch_choices) == 1; }},
             flag("--adaptive", "Spend samples where the image is noisiest; slightly biased", options.adaptive)}};
}

Section keeping_section(Options& options) {
    return {
        "Output",
        {output_option(options, ".exr, .pfm and .hdr are linear; .png and .jpg are as the viewer shows", Takes::many),
         resume_option(options, "Continue a saved render; with no -o, in the same file"),
         {"--checkpoint", "SECONDS|off", fmt::format("Save the samples this often [{}]", default_checkpoint_seconds),
          [&](Value value) { options.checkpoint_seconds = value.interval(); }},
         {"--shard", "I/N", "Take part I, from 0, of N of the --spp samples, for `tintype merge`",
          [&](Value value) { options.shard = value.shard(); }}}};
}

Section frames_section(Options& options) {
    return {"Frames (a rerun of a turntable or an animation skips those finished)",
            {flag("--snapshots", "Also save at 1, 2, 4, ... samples", options.snapshots),
             {"--turntable", "N", "Write N numbered frames, once around the subject",
              [&](Value value) { options.turntable = value.whole_number(1, max_frames); }},
             {"--animate", "FPS", "Write numbered frames of the scene's animation",
              [&](Value value) { options.frames_per_second = value.positive_number(max_frames_per_second); }}}};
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
    return {Command::view,
            "view",
            "Watch a scene converge in a window (the default command)",
            {joined(scene_section(options), {resume_option(options, "Reopen a saved render, and keep converging")}),
             stopping_section(options, "no limit"), camera_section(options.camera),
             picture_section(options, "follows the window"), rendering_section(options), message_section(options)},
            "In the window, H lists the mouse and keyboard controls."};
}

CommandSyntax render_syntax(Options& options) {
    return {Command::render,
            "render",
            "Render a scene to image files, with no window",
            {keeping_section(options), scene_section(options),
             stopping_section(options, "with no other limit: the scene's, else 256"), camera_section(options.camera),
             picture_section(options, "the scene's, else 720 rows"), rendering_section(options),
             frames_section(options), message_section(options)},
            "Ctrl+C saves what has accumulated, and prints the command that continues it."};
}

CommandSyntax merge_syntax(Options& options) {
    return {Command::merge,
            "merge",
            "Add up shards of a render, or runs with different seeds",
            {inputs_section(options, "FILE.exr", "Renders of the same scene and view that share no samples"),
             {"Output", {output_option(options, "Any format that render writes; repeat -o for several", Takes::each)}},
             developing_section(options),
             message_section(options)},
            "Example: tintype merge shard-*.exr -o image.exr -o image.png"};
}

CommandSyntax compare_syntax(Options& options) {
    return {Command::compare,
            "compare",
            "Measure how two images differ, and whether by noise or by bias",
            {inputs_section(options, "IMAGE", "Two images of one shape: the one to judge, then the reference"),
             {"Output", {output_option(options, "Write an image of the error; repeat -o for several", Takes::each)}},
             message_section(options)},
            "Example: tintype compare mine.exr reference.exr -o error.png"};
}

CommandSyntax info_syntax(Options& options) {
    return {Command::info,
            "info",
            "Describe a scene or a saved render: counts, bounds, cameras, memory and warnings",
            {joined(scene_section(options),
                    {resolution_option(options, "The size to estimate memory for [the scene's, else 720 rows]")}),
             message_section(options)}};
}

}  // namespace

ProgramSyntax tintype_syntax(Options& options) {
    return {"tintype",
            "Tintype: open any scene, watch it converge to the true image, keep every sample.",
            {view_syntax(options),
             render_syntax(options),
             merge_syntax(options),
             compare_syntax(options),
             info_syntax(options),
             {Command::doctor, "doctor", "Check the driver, GPUs, OpenGL, interop and denoiser, and give remedies"}},
            examples};
}

ProgramSyntax tintype_mpi_syntax(Options& options) {
    CommandSyntax render = render_syntax(options);
    render.summary = "Render a scene to image files, sharing its samples among the ranks";
    render.footer =
        "Each rank takes a GPU of its node, else the CPU. Rank 0 writes the files.\n--adaptive, --turntable and "
        "--animate are for `tintype render` alone.";
    return {"tintype-mpi", "Tintype on many GPUs and many machines.", {render}, cluster_examples};
}

}  // namespace tintype::cli
