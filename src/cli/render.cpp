#include "cli/render.h"

#include <fmt/core.h>

#include <algorithm>

#include "checkpoint/differences.h"
#include "checkpoint/file.h"
#include "cli/choose_target.h"
#include "cli/commands.h"
#include "cli/messages.h"
#include "cli/narrator.h"
#include "cli/open_scene.h"
#include "core/platform.h"
#include "core/stopwatch.h"
#include "frames/film_writer.h"
#include "frames/names.h"
#include "image/write_image.h"

namespace tintype::cli {
namespace {

namespace fs = std::filesystem;

bool is_same_file(const fs::path& a, const fs::path& b) {
    std::error_code ignored;
    return fs::equivalent(a, b, ignored);
}

/// Running an interrupted render's command again starts afresh, which is seldom what was meant.
std::optional<Problem> beginning_at_risk(const Job& job) {
    const fs::path file = checkpoint_name(job.outputs);
    std::optional<Checkpoint> saved;
    if (problem_from([&] { saved = read_checkpoint_header(file); }) || !saved) return std::nullopt;

    const Target& target = job.recipe.target;
    const uint32_t held = saved->accumulation.samples;
    const bool unfinished = target.samples && !target.seconds && !target.noise_percent &&
                            held < samples_wanted(target, 0).count && saved->recipe.target == target;
    if (!unfinished || !scene_differences(saved->recipe, "", job.recipe).empty() ||
        !settings_differences(saved->accumulation.settings, "", job.settings).empty()) {
        return std::nullopt;
    }
    return Problem{file.string(), fmt::format("it holds the first {} spp of this render, and will be replaced", held),
                   "to continue it instead, add --resume " + shell_command({file.string()})};
}

/// A name that begins with a dash would be read as an option.
std::string as_argument(const fs::path& file) { return (file.string().starts_with('-') ? "./" : "") + file.string(); }

/// The file knows its scene, its settings and its target; this adds what it does not.
std::vector<std::string> resume_words(const fs::path& checkpoint, const Options& options) {
    std::vector<std::string> words{options.invocation.front(), "render", "--resume", as_argument(checkpoint)};
    if (options.outputs != std::vector{checkpoint}) {
        words.emplace_back("-o");
        for (const fs::path& output : options.outputs) words.push_back(as_argument(output));
    }
    if (options.snapshots) words.emplace_back("--snapshots");
    if (options.device != "auto") words.insert(words.end(), {"--device", options.device});
    if (const std::optional<double> interval = options.checkpoint_seconds; interval != default_checkpoint_seconds) {
        words.insert(words.end(), {"--checkpoint", interval ? fmt::format("{}", *interval) : "off"});
    }
    return words;
}

std::string command_line(std::vector<std::string> words, const RenderReport& report) {
    if (!report.ranks.empty()) {
        words.insert(words.begin(), {"mpirun", "-n", std::to_string(report.ranks.size()), "--bind-to", "none"});
    }
    return shell_command(words);
}

}  // namespace

PreparedRender prepare_render(const Options& options, const Device& device) {
    for (const fs::path& file : options.outputs) check_image_path(options.makes_frames() ? frame_name(file, 0) : file);
    require_denoiser({}, options);

    const Stopwatch loading;
    PreparedRender prepared{.opened = open_scene(options)};
    const OpenedScene& opened = prepared.opened;
    report_warnings(opened, options);
    require_denoiser(opened.recipe, options);

    prepared.job = {
        .recipe = opened.recipe,
        .settings = opened.settings,
        .outputs = options.outputs,
        .inputs = opened.scene.sources,
        .checkpoint_seconds = options.checkpoint_seconds,
        .denoising_gpu = device.cuda_index.value_or(-1),
        .snapshots = options.snapshots,
        .renews_checkpoint = options.resume && is_same_file(*options.resume, checkpoint_name(options.outputs))};
    prepared.job.recipe.target = choose_target(opened, options);
    if (!options.makes_frames()) check_outputs(prepared.job);

    prepared.report = {.scene = opened.name,
                       .warnings = opened.warnings,
                       .triangles = count_triangles(opened.scene),
                       .device = device,
                       .resolution = opened.settings.resolution,
                       .load_seconds = loading.seconds(),
                       .resumed_samples = opened.resumed ? opened.resumed->samples : 0};
    return prepared;
}

std::unique_ptr<Renderer> start_renderer(const OpenedScene& opened, const Device& device) {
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

int render_image(Engine& engine, PreparedRender prepared, const Options& options) {
    const Job& job = prepared.job;
    RenderReport& report = prepared.report;
    prepared.opened.scene = {};  // the engine has its own copy

    catch_interrupts();  // until now there was nothing to lose
    Narrator narrator(report, options);
    if (const std::optional<Problem> risk = options.resume ? std::nullopt : beginning_at_risk(job))
        narrator.warn(*risk);
    narrator.announce(job);
    report.result = run_job(engine, job, narrator.watcher(), std::move(prepared.opened.resumed));

    if (const JobResult& result = report.result; !result.finished() && (result.checkpoint || options.resume)) {
        // If nothing was saved, the resumed file knows nothing of this run's options.
        report.resume_command = result.checkpoint ? command_line(resume_words(*result.checkpoint, options), report)
                                                  : command_line(options.invocation, report);
    }
    return narrator.conclude();
}

int render_command(const Options& options) {
    const Device device = choose_device(options.device);
    PreparedRender prepared = prepare_render(options, device);
    if (options.makes_frames()) return render_sequence(std::move(prepared), options);

    const Stopwatch building;
    const std::unique_ptr<Renderer> renderer = start_renderer(prepared.opened, device);
    prepared.report.load_seconds += building.seconds();
    LocalEngine engine(*renderer);
    return render_image(engine, std::move(prepared), options);
}

}  // namespace tintype::cli
