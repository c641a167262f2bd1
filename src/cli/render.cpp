#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "cli/commands.h"
#include "cli/messages.h"
#include "cli/open_scene.h"
#include "cli/progress_bar.h"
#include "cli/reports.h"
#include "core/platform.h"
#include "core/stopwatch.h"
#include "core/text.h"
#include "image/write_image.h"
#include "render/renderer.h"

namespace tintype::cli {
namespace {

namespace fs = std::filesystem;

constexpr uint32_t default_samples = 256;

bool interrupted() { return caught_signal() != 0; }

void check_no_input_is_replaced(const Scene& scene, const Options& options) {
    for (const fs::path& output : options.outputs) {
        std::error_code ignored;
        if (std::ranges::any_of(scene.sources,
                                [&](const fs::path& input) { return fs::equivalent(input, output, ignored); })) {
            throw Error(
                {output.string(), "the scene reads this file, and saving would replace it", "choose another name"});
        }
    }
}

/// The renderer knows no file names, so its objections get the scene's here.
std::unique_ptr<Renderer> start_renderer(const OpenedScene& opened, const Device& device) {
    try {
        auto renderer = std::make_unique<Renderer>(opened.scene, device);
        renderer->restart(opened.settings);
        return renderer;
    } catch (const Error& error) {
        Problem problem = error.problem();
        if (problem.where.empty()) problem.where = opened.name;
        throw Error(problem);
    }
}

uint32_t choose_sample_limit(const RenderHints& hints, const Options& options) {
    if (options.samples) return *options.samples;
    return options.seconds ? max_samples_per_pixel : hints.samples.value_or(default_samples);
}

void announce(const RenderReport& report, uint32_t samples, const Options& options) {
    std::string goal = samples == max_samples_per_pixel ? "" : format_count(samples) + " spp";
    if (options.seconds) goal += (goal.empty() ? "" : " or ") + format_duration(*options.seconds);
    print_note(fmt::format("Loaded {} in {}: {} triangles", report.scene, format_duration(report.load_seconds),
                           format_count(report.triangles)));
    print_note(fmt::format("Rendering {}x{} for {} on {}", report.resolution.x, report.resolution.y, goal,
                           report.device.name));
}

/// Returns at `samples`, at an interruption, or at the end of the pass during which time runs out.
void accumulate(Renderer& renderer, glm::ivec2 resolution, uint32_t samples, const Options& options) {
    const uint64_t pixels = static_cast<uint64_t>(resolution.x) * resolution.y;
    const Stopwatch clock;
    ProgressBar bar;
    for (Progress progress; progress.samples < samples && !interrupted();) {
        renderer.advance(samples, interrupted);
        progress = renderer.progress();

        const double seconds = clock.seconds();
        const double time_used = options.seconds ? seconds / *options.seconds : 0;
        if (time_used >= 1) samples = std::max<uint64_t>((progress.paths + pixels - 1) / pixels, 1);
        if (options.quiet) continue;

        const auto paths = static_cast<double>(progress.paths);
        const double samples_used = paths / pixels / samples;
        // However short the time, the first pass is finished.
        const double fraction = std::min(std::max(samples_used, time_used), paths / pixels);
        bar.update({.fraction = fraction,
                    .samples = progress.samples,
                    .samples_per_second = paths / seconds,
                    .seconds = seconds});
    }
}

/// One file that cannot be written does not cost the others. Returns those that were.
std::vector<std::string> save_all(const Accumulation& accumulation, const Look& look, const Options& options) {
    std::vector<std::string> saved;
    for (const fs::path& file : options.outputs) {
        try {
            save(accumulation, file, look);
            saved.push_back(file.string());
        } catch (const Error& error) {
            print_error(error.what());
        }
    }
    return saved;
}

void summarise(const RenderReport& report) {
    if (report.progress.paths == 0) {
        print_note("Interrupted before the first sample, so nothing was saved");
        return;
    }
    const std::string reached =
        report.progress.samples > 0 ? format_count(report.progress.samples) + " spp" : "part of the first pass";
    const std::string noise = report.noise_percent ? fmt::format(", noise {:.2f}%", *report.noise_percent) : "";
    print_note(fmt::format("{} {} in {} ({}{})", report.interrupted ? "Interrupted after" : "Rendered", reached,
                           format_duration(report.render_seconds), format_speed(report.samples_per_second()), noise));
    if (!report.outputs.empty()) print_note("Saved " + join(report.outputs));
}

void print_report(const RenderReport& report, const Options& options) {
    if (const uint64_t rejected = report.progress.rejected_samples; rejected > 0) {
        print_warning(format_count(rejected) + " of the samples were not finite and were dropped");
    }
    if (!options.quiet || report.interrupted) summarise(report);
    if (options.json) print_result(to_json(report));
}

}  // namespace

int render_command(const Options& options) {
    for (const fs::path& file : options.outputs) check_image_path(file);
    const Device device = choose_device(options.device);

    const Stopwatch loading;
    OpenedScene opened = open_scene(options);
    report_warnings(opened, options);
    check_no_input_is_replaced(opened.scene, options);
    const std::unique_ptr<Renderer> renderer = start_renderer(opened, device);
    RenderReport report{.scene = opened.name,
                        .warnings = opened.warnings,
                        .triangles = count_triangles(opened.scene),
                        .device = device,
                        .resolution = opened.settings.resolution,
                        .load_seconds = loading.seconds()};
    const uint32_t samples = choose_sample_limit(opened.scene.hints, options);
    opened.scene = {};  // the renderer has its own copy

    catch_interrupts();  // until now there was nothing to lose
    if (!options.quiet) announce(report, samples, options);
    const Stopwatch rendering;
    accumulate(*renderer, report.resolution, samples, options);
    report.render_seconds = rendering.seconds();
    report.progress = renderer->progress();
    report.interrupted = interrupted();

    bool failed = false;
    if (report.progress.paths > 0) {
        const Accumulation accumulation = renderer->accumulation();
        report.outputs = save_all(accumulation, opened.look, options);
        report.noise_percent = noise_percent(accumulation);
        failed = report.outputs.size() < options.outputs.size();
    }
    print_report(report, options);
    if (failed) return exit_failure;
    return report.interrupted ? exit_interrupted(caught_signal()) : exit_done;
}

}  // namespace tintype::cli
