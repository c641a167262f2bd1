#include "cli/commands.h"
#include "cli/json.h"
#include "cli/messages.h"
#include "cli/option_checks.h"
#include "core/files.h"
#include "core/platform/memory.h"
#include "core/platform/process.h"
#include "core/platform/signals.h"
#include "render/choose_tracer.h"
#include "viewer/viewer.h"

namespace tintype::cli {
namespace {

/// For a file opened in the window. What was said about the first scene's cameras, pose and materials is dropped, and
/// a saved render brings all its own settings.
OpenedScene open_another(const Options& options, const fs::path& file) {
    OpenRequest request{.resume = file};
    if (lower_extension(file) != ".exr") {
        request = {.scene = file,
                   .environment = options.environment,
                   .settings = options.settings,
                   .layers = options.layers,
                   .stages_models = !options.no_stage};
    }
    OpenedScene opened = open_scene(request);
    report_warnings(opened.warnings, options.strict, opened.name);
    catch_interrupts();  // in case the first scene could not be read
    return opened;
}

}  // namespace

int view_command(const Options& options) {
    return_large_blocks_when_freed();  // one viewer may go through many scenes
    // The viewer would find this out too, but only after the scene has loaded.
    if (!has_display()) {
        const char* command = options.resume ? "--resume FILE.exr --spp N" : "[SCENE] -o image.png";
        throw Error(
            {"", "there is no display to open a window on", std::string("use `tintype render ") + command + "`"});
    }
    require_denoiser({}, options);
    std::string device_warning;
    const auto warn = [&](const std::string& line) { print_warning(device_warning = line); };
    const DeviceInfo device = choose_tracer(options.tracer, choose_device(options.device, warn), warn);
    const ViewerOptions viewer{.device = device,
                               .device_warning = device_warning,
                               .resolution = options.settings.has(&Settings::resolution)
                                                 ? std::optional(options.settings->resolution)
                                                 : std::nullopt,
                               .limits = *options.settings,
                               .exposure_given = options.settings.has(&Settings::exposure),
                               .quiet = options.quiet,
                               .load = [&](const fs::path& file) { return open_another(options, file); },
                               .preferences = default_preferences_file()};
    require_room_for_resolution(options, viewer.device);
    std::string name;
    std::vector<std::string> warnings;
    const auto read = [&] {
        OpenRequest request = options;
        request.stages_models = !options.no_stage;
        OpenedScene opened = open_scene(request);
        report_warnings(opened.warnings, options.strict, opened.name);
        name = opened.name;
        warnings = opened.warnings;
        catch_interrupts();  // until now there was nothing to lose
        return opened;
    };
    // A script wants an exit code, and a mistyped name wants the terminal's prompt, rather than a window that waits.
    const std::optional<fs::path> file = options.resume ? options.resume : options.scene;
    const bool reads_first = options.json || options.strict || !file || !is_file(*file);
    const ViewerSummary last =
        reads_first ? run_viewer(read(), viewer) : run_viewer(FirstScene{file->filename().string(), read}, viewer);
    if (options.json) {
        print_json({{"scene", name},
                    {"device", device.id()},
                    {"device_name", device.name},
                    {"tracer", last.tracer},
                    {"display_path", last.display_path},
                    {"resolution", json_of(last.resolution)},
                    {"spp", last.samples},
                    {"samples_per_second", last.samples_per_second},
                    {"frames_per_second", last.frames_per_second},
                    {"warnings", warnings}});
    }
    if (last.failed) return exit_failure;
    return caught_signal() != 0 ? exit_interrupted(caught_signal()) : exit_done;
}

}  // namespace tintype::cli
