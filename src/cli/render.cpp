#include "cli/render.h"

#include <fmt/core.h>

#include <algorithm>
#include <future>
#include <span>

#include "checkpoint/differences.h"
#include "checkpoint/file.h"
#include "cli/commands.h"
#include "cli/messages.h"
#include "cli/option_checks.h"
#include "cli/reporter.h"
#include "core/files.h"
#include "core/platform/signals.h"
#include "core/stopwatch.h"
#include "image/write_image.h"
#include "render/choose_tracer.h"
#include "scene/geometry/measure.h"
#include "session/film_writer.h"
#include "session/names.h"

namespace tintype::cli {
namespace {

/// A name that begins with a dash would be read as an option.
std::string as_argument(const fs::path& file) { return (file.string().starts_with('-') ? "./" : "") + file.string(); }

/// In `-o a.png saved.exr` the EXR is an output, and the built-in scene would replace it.
void check_no_render_is_taken_for_an_output(const Options& options) {
    if (options.scene || options.resume) return;
    for (const fs::path& file : std::span(options.outputs).subspan(1)) {
        const std::optional<Checkpoint> saved = header_if_sound(file);
        if (!saved || !saved->recipe.source.file) continue;
        throw Error({file.string(), "it follows -o, so the built-in scene would replace this saved render",
                     "to continue it, put --resume before it; to replace it, name it first after -o"});
    }
}

/// For one image. Throws Error.
std::optional<OtherView> choose_motion(const OpenedScene& opened, const Options& options) {
    const bool has_layer = opened.recipe.layers.contains(FilmLayer::motion);
    if (options.motion_to && !has_layer)
        throw UsageError({"--motion-to", "there is no motion layer", "add --layers motion"});
    if (options.motion_to)
        return OtherView{
            *naming("--motion-to", [&] { return find_scene_camera(opened.scene, {.choice = options.motion_to}); })};
    if (has_layer && !options.makes_frames() && !options.resume && options.layers != layers_named("all"))
        throw UsageError(
            {"--layers", "motion needs another view to lead to", "add --motion-to CAMERA, or render frames"});
    return std::nullopt;
}

/// A header does not say whether a target of noise was met.
bool is_surely_finished(const Recipe& recipe, uint32_t samples) {
    const StopLimits& target = recipe.target;
    return samples >= samples_wanted(recipe).count || (target.seconds && recipe.seconds >= *target.seconds);
}

/// A closed render may still be developed, which takes no new sample and leaves its own file alone.
void check_only_develops(const PreparedRender& prepared, const Options& options) {
    const Recipe& recipe = prepared.job.recipe;
    const Accumulation& film = *prepared.opened.resumed;
    const std::optional<Noise> noise = recipe.target.noise_percent ? noise_of(film) : std::nullopt;
    const bool is_finished =
        is_surely_finished(recipe, film.samples) || (noise && noise->greater_percent() <= *recipe.target.noise_percent);
    const auto is_another = [&](const fs::path& output) { return !same_file(output, *options.resume); };
    if (is_finished && std::ranges::any_of(options.outputs, is_another)) return;
    Problem reason = prepared.opened.closed->reason;
    reason.fix += fmt::format("{}`{}` develops it as it is", reason.fix.empty() ? "" : "; ",
                              shell_command({"tintype", "merge", as_argument(*options.resume), "-o", "image.png"}));
    throw Error(reason);
}

int develop(PreparedRender prepared, const Options& options) {
    const ClosedRender& closed = *prepared.opened.closed;
    const Accumulation& film = *prepared.opened.resumed;
    RenderReport& report = prepared.report;
    Reporter reporter(report, options);
    reporter.warn_of_new(
        {describe({closed.reason.where, closed.reason.cause, "the render is developed as it was saved"})},
        report.scene);

    std::vector<fs::path> outputs = options.outputs;
    std::erase_if(outputs, [&](const fs::path& output) { return same_file(output, *options.resume); });
    RenderKeeper keeper;
    const WrittenFiles written = FilmWriter({.cuda_device = prepared.job.denoising_gpu})
                                     .write(outputs, film, closed.recipe, options.overwrite ? nullptr : &keeper);
    print_notes(keeper.take_news());
    report.result = {.noise = noise_of(film), .saved = written.saved, .failures = written.failures};
    report.result.progress.samples = film.samples;
    return reporter.conclude();
}

/// Running an interrupted render's command again starts where that one did, which is seldom what was meant. Returns
/// the samples that such a render left where the job's checkpoints go.
std::optional<uint32_t> samples_at_risk(const Job& job, uint32_t resumed_samples) {
    const std::optional<Checkpoint> saved = header_if_sound(checkpoint_name(job.outputs));
    if (!saved || is_surely_finished(saved->recipe, saved->accumulation.samples) ||
        saved->accumulation.samples <= resumed_samples || saved->recipe.shard != job.recipe.shard ||
        !is_same_render(*saved, job.recipe, job.settings)) {
        return std::nullopt;
    }
    return saved->accumulation.samples;
}

bool is_sure_to_reach(const Recipe& recipe, uint32_t samples) {
    return !recipe.target.seconds && !recipe.target.noise_percent && samples_wanted(recipe).count >= samples;
}

/// The file knows its scene, its settings and its target; this adds what it does not.
std::vector<std::string> resume_words(const fs::path& checkpoint, const Options& options) {
    std::vector<std::string> words{options.invocation.front(), "render", "--resume", as_argument(checkpoint)};
    if (options.outputs != std::vector{checkpoint}) {
        words.emplace_back("-o");
        for (const fs::path& output : options.outputs) words.push_back(as_argument(output));
    }
    if (options.snapshots) words.emplace_back("--snapshots");
    if (options.overwrite) words.emplace_back("--overwrite");
    if (options.device != "auto") words.insert(words.end(), {"--device", options.device});
    if (options.tracer != "auto") words.insert(words.end(), {"--tracer", options.tracer});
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

PreparedRender prepare_render(const Options& options, const DeviceInfo& device) {
    for (const fs::path& file : options.outputs)
        is_video(file) ? check_video_path(file) : check_image_path(options.makes_frames() ? frame_name(file, 0) : file);
    check_no_render_is_taken_for_an_output(options);
    require_denoiser({}, options);
    require_room_for_resolution(options, device);

    const Stopwatch loading;
    PreparedRender prepared{.opened = open_scene(options)};
    const OpenedScene& opened = prepared.opened;
    report_warnings(opened.warnings, options.strict, opened.name);
    require_denoiser(opened.recipe, options);

    prepared.job = {.recipe = opened.recipe,
                    .settings = opened.settings,
                    .outputs = options.outputs,
                    .inputs = opened.scene.sources,
                    .checkpoint_seconds = options.checkpoint_seconds,
                    .video_rate = options.video_rate.value_or(options.frames_per_second.value_or(default_video_rate)),
                    .denoising_gpu = device.cuda_index.value_or(-1),
                    .snapshots = options.snapshots,
                    .renews_checkpoint = options.resume && same_file(*options.resume, checkpoint_name(options.outputs)),
                    .overwrite = options.overwrite};
    prepared.job.motion_to = choose_motion(opened, options);
    choose_target(prepared.job.recipe, opened.scene, options);
    if (opened.closed) check_only_develops(prepared, options);
    if (!options.makes_frames()) check_outputs(prepared.job);

    prepared.report = {.scene = opened.name,
                       .warnings = opened.warnings,
                       .triangles = count_triangles(opened.scene),
                       .points = count_points(opened.scene),
                       .device = device,
                       .resolution = opened.settings.resolution,
                       .load_seconds = loading.seconds(),
                       .resumed_samples = opened.resumed ? opened.resumed->samples : 0};
    return prepared;
}

std::unique_ptr<Renderer> start_reported_renderer(const OpenedScene& opened, RenderReport& report) {
    std::unique_ptr<Renderer> renderer = start_renderer(opened, report.device);
    warn_of_other_tracer(report.device, renderer->device(), print_warning);
    report.device = renderer->device();
    return renderer;
}

int render_image(Engine& engine, PreparedRender prepared, const Options& options) {
    Job& job = prepared.job;
    RenderReport& report = prepared.report;
    prepared.opened.scene = {};  // the engine has its own copy

    catch_interrupts();  // until now there was nothing to lose
    Reporter reporter(report, options);
    if (const std::optional<uint32_t> held = samples_at_risk(job, report.resumed_samples)) {
        const std::string file = checkpoint_name(job.outputs).string();
        reporter.warn({file, fmt::format("it holds {} spp of this render, and this run may replace it", *held),
                       "to continue it instead, use --resume " + shell_command({as_argument(file)})});
        job.renews_checkpoint = is_sure_to_reach(job.recipe, *held);  // a preview leaves it alone
    }
    reporter.announce(job);
    report.result = run_job(engine, job, reporter.watcher(), std::move(prepared.opened.resumed));

    if (const JobResult& result = report.result; !result.finished() && (result.checkpoint || options.resume)) {
        // If nothing was saved, the resumed file knows nothing of this run's options.
        report.resume_command = result.checkpoint ? command_line(resume_words(*result.checkpoint, options), report)
                                                  : command_line(options.invocation, report);
    }
    return reporter.conclude();
}

int render_command(const Options& options) {
    const DeviceInfo device =
        choose_tracer(options.tracer, choose_device(options.device, print_warning), print_warning);
    // A GPU takes a while to start, and can do so while the scene is read. The renderer meets any failure again.
    [[maybe_unused]] const auto starting =
        std::async(device.cuda_index ? std::launch::async : std::launch::deferred, open_device, device);
    PreparedRender prepared = prepare_render(options, device);
    if (prepared.opened.closed) return develop(std::move(prepared), options);
    if (options.makes_frames()) return render_sequence(std::move(prepared), options);

    const Stopwatch building;
    const std::unique_ptr<Renderer> renderer = start_reported_renderer(prepared.opened, prepared.report);
    prepared.report.load_seconds += building.seconds();
    return render_image(*renderer, std::move(prepared), options);
}

}  // namespace tintype::cli
