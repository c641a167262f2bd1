#include "cli/commands.h"
#include "cli/messages.h"
#include "cli/open_scene.h"
#include "cli/reports.h"
#include "core/files.h"
#include "core/platform.h"
#include "viewer/viewer.h"

namespace tintype::cli {
namespace {

/// For a file opened in the window. What was said about the first scene's cameras, pose and materials is dropped, and
/// a saved render brings all its own settings.
OpenedScene open_another(Options options, const std::filesystem::path& file) {
    if (lower_extension(file) == ".exr") {
        options = {.resume = file, .strict = options.strict};
    } else {
        options.scene = file;
        options.resume.reset();
        options.camera = {};
        options.import = {};
    }
    OpenedScene opened = open_scene(options);
    report_warnings(opened, options);
    return opened;
}

}  // namespace

int view_command(const Options& options) {
    stop_hoarding_memory();  // a sitting may go through many scenes
    // The viewer would find this out too, but only after the scene has loaded.
    if (!has_display()) {
        const char* command = options.resume ? "--resume FILE.exr --spp N" : "[SCENE] -o image.png";
        throw Error(
            {"", "there is no display to open a window on", std::string("use `tintype render ") + command + "`"});
    }
    require_denoiser({}, options);
    const ViewerOptions viewer{
        .device = choose_device(options.device),
        .resolution = options.resolution,
        .limits = {.samples = options.samples, .seconds = options.seconds, .noise_percent = options.noise_percent},
        .exposure_given = options.exposure.has_value(),
        .quiet = options.quiet,
        .load = [&](const std::filesystem::path& file) { return open_another(options, file); },
        .preferences = default_preferences_file()};
    require_room_for_resolution(options, viewer.device);
    OpenedScene opened = open_scene(options);
    report_warnings(opened, options);

    ViewReport report{.scene = opened.name, .warnings = opened.warnings, .device = viewer.device};
    catch_interrupts();
    report.summary = run_viewer(std::move(opened), viewer);
    if (options.json) print_result(to_json(report));
    if (report.summary.failed) return exit_failure;
    return caught_signal() != 0 ? exit_interrupted(caught_signal()) : exit_done;
}

}  // namespace tintype::cli
