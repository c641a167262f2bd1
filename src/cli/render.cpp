#include "cli/render.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "checkpoint/differences.h"
#include "checkpoint/file.h"
#include "cli/choose_target.h"
#include "cli/commands.h"
#include "cli/messages.h"
#include "cli/narrator.h"
#include "cli/open_scene.h"
#include "core/files.h"
#include "core/platform.h"
#include "core/stopwatch.h"
#include "frames/film_writer.h"
#include "frames/names.h"
#include "image/write_image.h"

namespace tintype::cli {
namespace {

namespace fs = std::filesystem;

/// Unset unless `file` is a saved render that can be read.
std::optional<Checkpoint> header_of(const fs::path& file) {
    std::optional<Checkpoint> saved;
    problem_from([&] { saved = read_checkpoint_header(file); });
    return saved;
}

/// In `-o a.png saved.exr` the EXR is an output, and the built-in scene would replace it.
void check_no_render_is_taken_for_an_output(const Options& options) {
    if (options.scene || options.resume) return;
    for (const fs::path& file : std::span(options.outputs).subspan(1)) {
        const std::optional<Checkpoint> saved = header_of(file);
        if (!saved || !saved->recipe.source.file) continue;
        throw Error({file.string(), "it follows -o, so the built-in scene would replace this saved render",
                     "to continue it, put --resume before it; to replace it, name it first after -o"});
    }
}

/// A header does not say whether a target of noise was met.
bool is_surely_finished(const Checkpoint& saved) {
    const Target& target = saved.recipe.target;
    return saved.accumulation.samples >= samples_wanted(target, 0).count ||
           (target.seconds && saved.recipe.seconds >= *target.seconds);
}

/// Running an interrupted render's command again starts where that one did, which is seldom what was meant. Returns
/// the samples that such a render left where the job's checkpoints go.
std::optional<uint32_t> samples_at_risk(const Job& job, uint32_t resumed_samples) {
    const std::optional<Checkpoint> saved = header_of(checkpoint_name(job.outputs));
    if (!saved || is_surely_finished(*saved) || saved->accumulation.samples <= resumed_samples ||
        saved->recipe.target.shard != job.recipe.target.shard ||
        !scene_differences(saved->recipe, "", job.recipe).empty() ||
        !settings_differences(saved->accumulation.settings, "", job.settings).empty()) {
        return std::nullopt;
    }
    return saved->accumulation.samples;
}

bool is_sure_to_reach(const Target& target, uint32_t samples) {
    return !target.seconds && !target.noise_percent && samples_wanted(target, 0).count >= samples;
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
    check_no_render_is_taken_for_an_output(options);
    require_denoiser({}, options);
    require_room_for_resolution(options, device);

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
        .renews_checkpoint = options.resume && same_file(*options.resume, checkpoint_name(options.outputs))};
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
    Job& job = prepared.job;
    RenderReport& report = prepared.report;
    prepared.opened.scene = {};  // the engine has its own copy

    catch_interrupts();  // until now there was nothing to lose
    Narrator narrator(report, options);
    if (const std::optional<uint32_t> held = samples_at_risk(job, report.resumed_samples)) {
        const std::string file = checkpoint_name(job.outputs).string();
        narrator.warn({file, fmt::format("it holds {} spp of this render, and this run may replace it", *held),
                       "to continue it instead, use --resume " + shell_command({as_argument(file)})});
        job.renews_checkpoint = is_sure_to_reach(job.recipe.target, *held);  // a preview leaves it alone
    }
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
