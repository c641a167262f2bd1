#include "session/job.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "checkpoint/file.h"
#include "core/files.h"
#include "core/platform/process.h"
#include "core/stopwatch.h"
#include "image/write_image.h"
#include "kernel/film/passes.h"
#include "session/checkpoint_timer.h"
#include "session/film_writer.h"
#include "session/names.h"
#include "session/session.h"

namespace tintype {
namespace {

constexpr double seconds_between_noise_readings = 0.5;  // when they are only for show

bool contains(const std::vector<fs::path>& files, const fs::path& file) { return std::ranges::count(files, file) > 0; }

std::vector<fs::path> snapshot_names(const Job& job, uint32_t samples) {
    std::vector<fs::path> names;
    names.reserve(job.outputs.size());
    for (const fs::path& output : job.outputs) names.push_back(snapshot_name(output, samples));
    return names;
}

bool has_measured_variance(const Accumulation& film) {
    return std::ranges::any_of(film.film.pixels<kernel::VariancePixel>(),
                               [](const auto& pixel) { return pixel.freedom > 0; });
}

/// Whether the passes or the light groups began later than the colour.
bool has_late_light(const HostFilm& film) {
    const kernel::FilmView view = film.view();
    const uint32_t count = count_of(film.at(0, 0));
    return (film.has(FilmSum::passes) && view.records<kernel::PassesPixel>(FilmSum::passes)->count < count) ||
           (film.has(FilmSum::first_light_group) &&
            view.records<kernel::GroupPixel>(FilmSum::first_light_group)->count < count);
}

/// For this run: its own shard, and the time that earlier runs have left.
StopLimits limits_of(const Recipe& recipe) {
    StopLimits limits = recipe.target;
    if (limits.samples) limits.samples = samples_wanted(recipe).count;
    if (limits.seconds) *limits.seconds -= recipe.seconds;
    return limits;
}

/// One run of a job, on an engine that has been started.
class Run {
public:
    Run(Engine& engine, const Job& job, const JobWatcher& watcher, FilmWriter& writer)
        : engine_(engine),
          job_(job),
          watcher_(watcher),
          writer_(writer),
          limits_(limits_of(job.recipe)),
          checkpoints_(checkpoint_name(job.outputs), job.checkpoint_seconds, watcher, keeper()) {}

    JobResult complete() {
        std::optional<Accumulation> film;
        const std::optional<Problem> fault = problem_from([&] {
            accumulate();
            if (result_.progress.mean_samples > 0) film = engine_.accumulation();
        });
        checkpoints_.finish();
        if (checkpoints_.has_saved()) result_.checkpoint = checkpoints_.file();
        result_.interrupted = watcher_.is_cancelled();
        if (fault) result_.failures.push_back(*fault);  // the film may be gone with the device
        if (film) {
            result_.interrupted ? save_unfinished(*film) : save_finished(*film);
            result_.noise = noise_of(*film);
        }
        tell_of_moves();
        return std::move(result_);
    }

private:
    RenderKeeper* keeper() { return job_.overwrite ? nullptr : &keeper_; }

    void tell_of_moves() {
        for (const std::string& line : keeper_.take_news()) {
            if (watcher_.moved_aside) watcher_.moved_aside(line);
        }
    }

    Recipe recipe() const {
        Recipe recipe = job_.recipe;
        recipe.seconds += result_.progress.seconds;
        return recipe;
    }

    bool goes_on() const { return !session_.finished(limits_) && !watcher_.is_cancelled(); }

    void warn_of_missing_light() const {
        const bool is_chosen = job_.settings.caustics == CausticsMode::off;
        if (!result_.progress.misses_light || (is_chosen && !limits_.noise_percent)) return;
        watcher_.warn({"",
                       "some caustics of point lights or the sun cannot be found, and the noise figure leaves them out",
                       is_chosen ? "use --caustics auto to find them"
                                 : "photons do not light scattering media, so give those a larger light"});
    }

    void accumulate() {
        result_.progress = session_.progress();
        warn_of_missing_light();
        do {
            const uint32_t snapshot = job_.snapshots ? std::bit_ceil(result_.progress.samples + 1) : UINT32_MAX;
            StopLimits until_snapshot = limits_;
            until_snapshot.samples = std::min(limits_.samples.value_or(max_samples_per_pixel), snapshot);
            session_.run(until_snapshot, watcher_.cancelled, [&] { after_batch(); });
            if (result_.progress.samples < snapshot) return;
            record(writer_.write(snapshot_names(job_, snapshot), engine_.accumulation(), recipe(), keeper(),
                                 watcher_.cancelled));
        } while (goes_on());
    }

    void after_batch() {
        result_.progress = session_.progress();
        if (watcher_.progress) watcher_.progress(status());
        if (goes_on() && checkpoints_.due()) checkpoints_.start_saving({recipe(), engine_.accumulation()});
        tell_of_moves();
    }

    JobProgress status() {
        if (!limits_.noise_percent && since_noise_.seconds() >= seconds_between_noise_readings) {
            session_.measure_noise();
            since_noise_ = {};
        }
        const Progress& progress = result_.progress;
        const glm::ivec2 size = job_.settings.resolution;
        JobProgress status{.samples = progress.samples,
                           .seconds = progress.seconds,
                           .seconds_left = seconds_left(limits_, progress, session_.forecast(), size)};
        if (const auto& history = session_.forecast().history(); !history.empty()) status.noise = history.back();
        if (progress.paths > 0) status.samples_per_second = static_cast<double>(progress.paths) / progress.seconds;
        if (!status.seconds_left) return status;
        // At this run's pace, the samples of earlier ones stand for so much time.
        const double done = progress.mean_samples * size.x * size.y / status.samples_per_second;
        status.fraction = done / (done + *status.seconds_left);
        return status;
    }

    /// The samples come first: a scheduler's patience is short.
    void save_unfinished(const Accumulation& film) {
        std::vector<fs::path> pictures = job_.outputs;
        const bool is_an_output = std::erase(pictures, checkpoints_.file()) > 0;
        if (save_checkpoint(film) && is_an_output) result_.saved.push_back(checkpoints_.file());
        if (job_.unfinished_pictures) record(writer_.write(pictures, film, recipe(), keeper(), watcher_.cancelled));
    }

    void save_finished(const Accumulation& film) {
        if (job_.recipe.layers.contains(FilmLayer::variance) && !has_measured_variance(film)) {
            watcher_.warn({"", "the variance layer is all zero, since fewer than two samples were taken with it on",
                           "render more samples"});
        }
        if (has_late_light(film.film)) {
            watcher_.warn(
                {"",
                 "the layers of light lack the samples from before they were on, so they do not add up to the picture",
                 "start a new render with them"});
        }
        record(writer_.write(job_.outputs, film, recipe(), keeper(), watcher_.cancelled));
        result_.interrupted = job_.recipe.denoise && watcher_.is_cancelled();  // the denoiser may have given up

        const fs::path& checkpoint = checkpoints_.file();
        if (contains(result_.saved, checkpoint)) {
            result_.checkpoint = checkpoint;
        } else if (contains(job_.outputs, checkpoint)) {
            rescue(film);
        } else if (job_.renews_checkpoint || checkpoints_.has_tried() || !result_.finished()) {
            save_checkpoint(film);
        }
    }

    bool save_checkpoint(const Accumulation& film) {
        const std::optional<Problem> problem = try_to_keep(film, checkpoints_.file());
        if (!problem) return true;
        result_.failures.push_back(*problem);
        rescue(film);
        return false;
    }

    /// Samples that took longer than an interval are worth a try on another disk.
    void rescue(const Accumulation& film) {
        if (result_.progress.seconds < job_.checkpoint_seconds.value_or(default_checkpoint_seconds)) return;
        std::error_code no_folder;
        const fs::path folder = fs::temp_directory_path(no_folder);
        const std::string name = fmt::format("tintype-{}-{}", process_id(), checkpoints_.file().filename().string());
        if (!no_folder) try_to_keep(film, folder / name);
    }

    std::optional<Problem> try_to_keep(const Accumulation& film, const fs::path& file) {
        return problem_from([&] {
            save(file, film, recipe(), {.quick = result_.interrupted, .keeper = keeper()});
            result_.checkpoint = file;
        });
    }

    void record(const WrittenFiles& written) {
        result_.saved.insert(result_.saved.end(), written.saved.begin(), written.saved.end());
        result_.failures.insert(result_.failures.end(), written.failures.begin(), written.failures.end());
    }

    Engine& engine_;
    const Job& job_;
    const JobWatcher& watcher_;
    FilmWriter& writer_;
    const StopLimits limits_;
    Session session_{engine_};
    RenderKeeper keeper_;
    CheckpointTimer checkpoints_;
    Stopwatch since_noise_;
    JobResult result_;
};

}  // namespace

SampleRange samples_wanted(const Recipe& recipe) {
    const Shard shard = recipe.shard.value_or(Shard{});
    return shard_of(0, recipe.target.samples.value_or(max_samples_per_pixel), shard.index, shard.count);
}

FilmLayers film_layers_for(const Job& job) {
    FilmLayers layers = film_layers_for(job.recipe);
    if (job.motion_to && layers.has(FilmSum::motion))
        layers.motion_to = std::make_shared<std::vector<OtherView>>(1, *job.motion_to);
    return layers;
}

void check_is_no_input(const fs::path& file, const Job& job) {
    if (!is_present(file)) return;
    if (std::ranges::any_of(job.inputs, [&](const fs::path& input) { return same_file(input, file); })) {
        throw Error({file.string(), "the scene reads this file, and saving would replace it", "choose another name"});
    }
}

void check_outputs(const Job& job) {
    std::vector<fs::path> files = job.outputs;
    if (const fs::path checkpoint = checkpoint_name(files); !contains(files, checkpoint)) files.push_back(checkpoint);
    for (const fs::path& file : files) {
        check_image_path(file);
        check_is_no_input(file, job);
    }
    for (uint32_t samples = 1; job.snapshots && samples <= max_samples_per_pixel; samples *= 2) {
        for (const fs::path& file : snapshot_names(job, samples)) check_is_no_input(file, job);
    }
}

JobResult run_job(Engine& engine, const Job& job, const JobWatcher& watcher, std::optional<Accumulation> start) {
    FilmWriter writer({.cuda_device = job.denoising_gpu});
    return run_job(engine, job, watcher, std::move(start), writer);
}

JobResult run_job(Engine& engine, const Job& job, const JobWatcher& watcher, std::optional<Accumulation> start,
                  FilmWriter& writer) {
    check_outputs(job);
    if (start) {
        engine.resume(*start, film_layers_for(job));
        start.reset();
    } else {
        engine.restart(job.settings, film_layers_for(job));
    }
    engine.seek(samples_wanted(job.recipe).first);
    return Run(engine, job, watcher, writer).complete();
}

}  // namespace tintype
