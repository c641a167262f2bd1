#include "cli/arguments.h"

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <array>
#include <glm/geometric.hpp>

#include "cli/option_values.h"
#include "core/text.h"
#include "image/write_image.h"
#include "render/settings.h"

namespace tintype::cli {
namespace {

using Value = const OptionValue&;

// Each in the order of its enumeration.
constexpr std::array<std::string_view, 4> command_names{"view", "render", "info", "doctor"};
constexpr std::array<std::string_view, 2> sampler_names{"sobol", "philox"};
constexpr std::array<std::string_view, 3> filter_names{"box", "tent", "gaussian"};
constexpr std::array<std::string_view, 2> switch_names{"off", "on"};

constexpr double max_seconds = 1e9;
constexpr double max_stops = 64;

constexpr const char* examples = R"(Examples:
  tintype                                  look at the built-in scene
  tintype model.glb --env sunset.hdr       look at a model under a captured sky
  tintype render scene.pbrt --spp 1024 -o image.exr image.png
  tintype render scene.toml --time 60 --resolution 3840x2160 -o poster.png

`tintype COMMAND --help` lists a command's options.)";

/// The options under one heading of a command's help.
class Section {
public:
    Section(CLI::App& command, std::string heading) : command_(command), heading_(std::move(heading)) {}

    void option(const std::string& name, const std::string& placeholder, const std::string& help,
                const std::function<void(Value)>& store) const {
        const auto read = [name, store](const std::string& text) { store({name, text}); };
        command_.add_option_function<std::string>(name, read, help)
            ->type_name(placeholder)
            ->take_last()
            ->group(heading_);
    }

    void flag(const std::string& name, const std::string& help, bool& value) const {
        command_.add_flag(name, value, help)->disable_flag_override()->group(heading_);
    }

private:
    CLI::App& command_;
    std::string heading_;
};

void add_scene_options(CLI::App& command, Options& options) {
    command
        .add_option_function<std::string>(
            "SCENE", [&](const std::string& name) { options.scene = OptionValue("SCENE", name).text(); },
            "A glTF, pbrt, Mitsuba, TOML, OBJ, PLY or STL file [the built-in scene]")
        ->type_name("");

    const Section section(command, "Scene");
    section.option("--env", "FILE|R,G,B|none", "Replace the environment; also studio or sky",
                   [&](Value value) { options.environment = value.environment(); });
    section.option("--frame-time", "SECONDS", "Pose an animation at this time [the rest pose]",
                   [&](Value value) { options.import.frame_time = value.number(0, max_seconds); });
    section.option("--variant", "NAME", "Use a glTF material variant",
                   [&](Value value) { options.import.variant = value.text(); });
}

void add_stopping_options(CLI::App& command, Options& options, const std::string& default_samples) {
    const Section section(command, "When to stop (at the first one reached)");
    section.option("--spp", "N", fmt::format("Samples a pixel [{}]", default_samples),
                   [&](Value value) { options.samples = value.whole_number(1, max_samples_per_pixel); });
    section.option("--time", "SECONDS", "Time spent rendering, not counting loading",
                   [&](Value value) { options.seconds = value.positive_number(max_seconds); });
}

void add_camera_options(CLI::App& command, CameraOptions& camera) {
    const Section section(command, "Camera");
    section.option("--camera", "NAME|INDEX", "One of the scene's cameras, counted from 0 [the first]",
                   [&](Value value) { camera.choice = value.text(); });
    section.option("--eye", "X,Y,Z", "Look from here; needs --target",
                   [&](Value value) { camera.eye = value.vector(); });
    section.option("--target", "X,Y,Z", "Look at this point", [&](Value value) { camera.target = value.vector(); });
    section.option("--up", "X,Y,Z", "The direction that is up [0,1,0]",
                   [&](Value value) { camera.up = value.vector(); });
    section.option("--fov", "DEGREES", "Vertical field of view",
                   [&](Value value) { camera.fov_degrees = value.number(0.001, 179.9); });
    section.option("--aperture", "DIAMETER", "Width of the lens in scene units; 0 is a pinhole",
                   [&](Value value) { camera.aperture_radius = value.number(0, max_distance) / 2; });
    section.option("--focus", "DISTANCE", "Distance to the plane in focus [to the target]",
                   [&](Value value) { camera.focus_distance = value.positive_number(max_distance); });
}

void add_rendering_options(CLI::App& command, Options& options) {
    const Section section(command, "Rendering");
    section.option("--device", "auto|cpu|cuda|cuda:N", "Where to render [the first GPU, else the CPU]",
                   [&](Value value) { options.device = value.device(); });
    section.option("--max-bounces", "N|none", "0 is emission alone, 1 direct light [the scene's, else none]",
                   [&](Value value) { options.max_bounces.emplace(value.bounce_limit()); });
    section.option("--seed", "N", "Chooses the random numbers [0]",
                   [&](Value value) { options.seed = value.whole_number(0, UINT64_MAX); });
    section.option("--sampler", "sobol|philox", "Stratified or independent samples [sobol]",
                   [&](Value value) { options.sampler = static_cast<SamplerKind>(value.choice(sampler_names)); });
    section.option("--filter", "box|tent|gaussian", "Pixel filter [the scene's, else gaussian]",
                   [&](Value value) { options.filter = static_cast<PixelFilter>(value.choice(filter_names)); });
    section.option("--repair-normals", "on|off", "Mend black patches and jagged shadows [off for pbrt and Mitsuba]",
                   [&](Value value) { options.repair_normals = value.choice(switch_names) == 1; });
}

void add_resolution_option(const Section& section, Options& options, const std::string& help) {
    section.option("--resolution", "WxH", help, [&](Value value) { options.resolution = value.resolution(); });
}

void add_picture_options(CLI::App& command, Options& options, const std::string& default_resolution) {
    const Section section(command, "Picture");
    add_resolution_option(section, options, fmt::format("Size in pixels [{}]", default_resolution));
    section.option("--exposure", "STOPS", "Brightens the window, PNG and JPEG [the scene's, else 0]",
                   [&](Value value) { options.exposure = value.number(-max_stops, max_stops); });
    section.option("--tonemap", "agx|aces|neutral|srgb", "Tone curve for the same [the scene's, else agx]",
                   [&](Value value) { options.tone_map = static_cast<ToneMap>(value.choice(tone_map_names)); });
    section.flag("--transparent", "Hide the environment; alpha is coverage", options.transparent);
}

void add_message_options(CLI::App& command, Options& options) {
    const Section section(command, "Messages");
    section.flag("--strict", "Treat warnings as errors", options.strict);
    section.flag("-q,--quiet", "Print no progress", options.quiet);
    section.flag("--json", "Print the result as one JSON object on standard output", options.json);
}

void add_view(CLI::App& app, Options& options) {
    CLI::App& view = *app.add_subcommand("view", "Watch a scene converge in a window (the default command)");
    add_scene_options(view, options);
    add_stopping_options(view, options, "no limit");
    add_camera_options(view, options.camera);
    add_picture_options(view, options, "follows the window");
    add_rendering_options(view, options);
    add_message_options(view, options);
    view.footer("In the window, H lists the mouse and keyboard controls.");
}

void add_render(CLI::App& app, Options& options, std::vector<std::string>& outputs) {
    CLI::App& render = *app.add_subcommand("render", "Render a scene to image files, with no window");
    render.add_option("-o,--output", outputs, ".exr, .pfm and .hdr are linear; .png and .jpg are as the viewer shows")
        ->type_name("FILE")
        ->group("Output");
    add_scene_options(render, options);
    add_stopping_options(render, options, "with no --time: the scene's, else 256");
    add_camera_options(render, options.camera);
    add_picture_options(render, options, "the scene's, else 1280x720");
    add_rendering_options(render, options);
    add_message_options(render, options);
    render.footer("Ctrl+C saves what has accumulated and exits.");
}

void add_info(CLI::App& app, Options& options) {
    CLI::App& info = *app.add_subcommand("info", "Describe a scene: counts, bounds, cameras, memory and warnings");
    add_scene_options(info, options);
    add_resolution_option({info, "Scene"}, options, "The size to estimate memory for [the scene's, else 1280x720]");
    add_message_options(info, options);
}

/// Puts "view" first unless a command is named, or only help or the version is asked for.
void insert_default_command(std::vector<std::string>& arguments) {
    constexpr std::array<std::string_view, 3> general{"-h", "--help", "--version"};
    if (!arguments.empty()) {
        const std::string& first = arguments.front();
        if (std::ranges::count(command_names, first) > 0 || std::ranges::count(general, first) > 0) return;

        std::error_code ignored;
        const bool is_word = !first.starts_with('-') && first.find_first_of("./") == std::string::npos;
        if (is_word && !std::filesystem::exists(first, ignored)) {
            const std::optional<std::string_view> meant = nearest_word(first, command_names);
            throw UsageError({"", fmt::format("\"{}\" is neither a command nor a scene file", first),
                              meant ? fmt::format("did you mean {}?", *meant) : "see `tintype --help`"});
        }
    }
    arguments.insert(arguments.begin(), "view");
}

void reject_unknown_arguments(const CLI::App& command) {
    std::vector<std::string> unknown = command.remaining();
    std::erase(unknown, "--");
    if (unknown.empty()) return;

    const std::string& name = command.get_name();
    const std::string word = unknown.front().substr(0, unknown.front().find('='));
    const std::string see_help = fmt::format("see `tintype {} --help`", name);
    if (!word.starts_with('-')) throw UsageError({"", fmt::format("\"{}\" is one argument too many", word), see_help});

    std::vector<std::string> known;
    for (const CLI::Option* option : command.get_options()) known.push_back(option->get_name());
    const std::vector<std::string_view> candidates(known.begin(), known.end());
    const std::optional<std::string_view> meant = nearest_word(word, candidates);
    std::string fix = meant ? fmt::format("did you mean {}?", *meant) : see_help;
    if (word == "-o" || word == "--output") fix = "to write an image, use `tintype render`";
    throw UsageError({"", fmt::format("{} has no option {}", name, word), fix});
}

/// -o takes every name that follows it, so in `-o a.png scene.toml` it takes the scene too.
void sort_outputs_from_scene(const std::vector<std::string>& names, Options& options) {
    if (names.empty()) throw UsageError({"", "render needs a file to write", "add -o image.png or -o image.exr"});
    for (const std::string& name : names) {
        if (has_image_extension(name)) {
            options.outputs.emplace_back(name);
        } else if (!options.scene && !options.outputs.empty()) {
            options.scene = name;
        } else {
            throw UsageError({"-o", fmt::format("\"{}\" is not an image format that Tintype writes", name),
                              "end the name with .exr, .pfm, .hdr, .png or .jpg"});
        }
    }
}

/// In `tintype --spp 4 render`, the command has been taken for the viewer's scene.
void check_command_came_first(const Options& options) {
    if (!options.scene || std::ranges::count(command_names, options.scene->string()) == 0) return;
    throw UsageError(
        {"", fmt::format("\"{}\" is a command", options.scene->string()), "put it before everything else"});
}

void check_camera_options(const CameraOptions& camera) {
    if (camera.eye.has_value() != camera.target.has_value()) {
        throw UsageError({"", "--eye and --target go together", "give both"});
    }
    if (camera.up && !(glm::length(*camera.up) > 0)) {
        throw UsageError({"--up", "it has no length", "use a direction, such as 0,1,0"});
    }
    if (!camera.eye) return;
    if (camera.choice) throw UsageError({"", "--camera and --eye each choose the view", "give one of them"});

    const glm::dvec3 forward = *camera.target - *camera.eye;
    if (!(glm::length(forward) > 0)) throw UsageError({"", "--eye and --target are the same point", "move one"});
    if (camera.up && glm::length(glm::cross(glm::normalize(forward), glm::normalize(*camera.up))) < 1e-9) {
        throw UsageError({"--up", "it lies along the line from --eye to --target", "use a direction across the view"});
    }
}

}  // namespace

std::optional<Options> parse_arguments(std::vector<std::string> arguments) {
    Options options;
    std::vector<std::string> outputs;

    CLI::App app("Tintype: open any scene, watch it converge to the true image, keep every sample.", "tintype");
    app.get_formatter()->column_width(36);
    app.get_formatter()->label("SUBCOMMAND", "COMMAND");
    app.set_help_flag("-h,--help", "Print this help");
    app.set_version_flag("--version", "tintype " TINTYPE_VERSION, "Print the version");
    app.require_subcommand(0, 1);
    app.allow_extras();  // the commands inherit this, and we report what is left over in our own words
    add_view(app, options);
    add_render(app, options, outputs);
    add_info(app, options);
    app.add_subcommand("doctor", "Check the driver, GPUs, OpenGL and interop, and give remedies");
    app.footer(examples);

    insert_default_command(arguments);
    const std::string name = arguments.front();
    std::ranges::reverse(arguments);  // CLI11 takes them from the back
    try {
        app.parse(arguments);
    } catch (const CLI::Success& request) {
        app.exit(request);
        return std::nullopt;
    } catch (const CLI::ParseError& error) {
        throw UsageError({"", error.what(), fmt::format("see `tintype {} --help`", name)});
    }

    reject_unknown_arguments(*app.get_subcommand(name));
    reject_unknown_arguments(app);
    options.command = static_cast<Command>(std::ranges::find(command_names, name) - command_names.begin());
    if (options.command == Command::render) sort_outputs_from_scene(outputs, options);
    check_command_came_first(options);
    check_camera_options(options.camera);
    return options;
}

}  // namespace tintype::cli
