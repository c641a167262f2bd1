#include "frames/job.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "checkpoint/file.h"
#include "core/files.h"
#include "core/platform.h"
#include "core/stopwatch.h"
#include "frames/checkpoint_timer.h"
#include "frames/film_writer.h"
#include "frames/finish_line.h"
#include "frames/names.h"
#include "image/write_image.h"

namespace tintype {
namespace {

namespace fs = std::filesystem;

constexpr double seconds_between_noise_readings = 0.5;  // when they are only for show

bool contains(const std::vector<fs::path>& files, const fs::path& file) { return std::ranges::count(files, file) > 0; }

std::vector<fs::path> snapshot_names(const Job& job, uint32_t samples) {
    std::vector<fs::path> names;
    names.reserve(job.outputs.size());
    for (const fs::path& output : job.outputs) names.push_back(snapshot_name(output, samples));
    return names;
}

bool has_measured_variance(const Accumulation& film) {
    return std::ranges::any_of(film.variance.pixels, [](const auto& pixel) { return pixel.freedom > 0; });
}

void check_is_no_input(const fs::path& file, const Job& job) {
    if (std::error_code ignored; !fs::exists(file, ignored)) return;
    if (std::ranges::any_of(job.inputs, [&](const fs::path& input) { return same_file(input, file); })) {
        throw Error({file.string(), "the scene reads this file, and saving would replace it", "choose another name"});
    }
}

/// One run of a job, on an engine that has been started.
class Run {
public:
    Run(Engine& engine, const Job& job, const JobWatcher& watcher, FilmWriter& writer)
        : engine_(engine),
          job_(job),
          watcher_(watcher),
          writer_(writer),
          finish_line_(job.recipe, engine.progress()),
          checkpoints_(checkpoint_name(job.outputs), job.checkpoint_seconds, watcher) {}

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
            result_.noise_percent = noise_percent(*film);
        }
        return std::move(result_);
    }

private:
    Recipe recipe() const {
        Recipe recipe = job_.recipe;
        recipe.seconds += result_.seconds;
        return recipe;
    }

    void accumulate() {
        measure();
        while (!result_.progress.reached(finish_line_.limit()) && !watcher_.is_cancelled()) {
            const uint32_t snapshot = job_.snapshots ? std::bit_ceil(result_.progress.samples + 1) : UINT32_MAX;
            engine_.advance(std::min(finish_line_.next_stop(), snapshot), watcher_.cancelled);
            measure();
            if (watcher_.progress) watcher_.progress(finish_line_.status());
            if (result_.progress.samples >= snapshot) save_snapshot(snapshot);

            const bool goes_on = !result_.progress.reached(finish_line_.limit()) && !watcher_.is_cancelled();
            if (goes_on && checkpoints_.due()) checkpoints_.start_saving({recipe(), engine_.accumulation()});
        }
    }

    void measure() {
        result_.progress = engine_.progress();
        result_.seconds = clock_.seconds() - seconds_saving_;
        std::optional<double> noise;
        if (job_.recipe.target.noise_percent ||
            (watcher_.progress && since_noise_.seconds() >= seconds_between_noise_readings)) {
            noise = engine_.noise_percent();
            since_noise_ = {};
        }
        finish_line_.update(result_.progress, result_.seconds, noise);
    }

    void save_snapshot(uint32_t samples) {
        const Stopwatch saving;
        record(writer_.write(snapshot_names(job_, samples), engine_.accumulation(), recipe(), watcher_.cancelled));
        seconds_saving_ += saving.seconds();
    }

    /// The samples come first: a scheduler's patience is short.
    void save_unfinished(const Accumulation& film) {
        std::vector<fs::path> pictures = job_.outputs;
        const bool is_an_output = std::erase(pictures, checkpoints_.file()) > 0;
        if (save_checkpoint(film) && is_an_output) result_.saved.push_back(checkpoints_.file());
        if (job_.unfinished_pictures) record(writer_.write(pictures, film, recipe(), watcher_.cancelled));
    }

    void save_finished(const Accumulation& film) {
        if (job_.recipe.layers.contains(FilmLayer::variance) && !has_measured_variance(film)) {
            watcher_.warn({"", "the variance layer is all zero, since fewer than two samples were taken with it on",
                           "render more samples"});
        }
        record(writer_.write(job_.outputs, film, recipe(), watcher_.cancelled));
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
        if (result_.seconds < job_.checkpoint_seconds.value_or(default_checkpoint_seconds)) return;
        std::error_code no_folder;
        const fs::path folder = fs::temp_directory_path(no_folder);
        const std::string name = fmt::format("tintype-{}-{}", process_id(), checkpoints_.file().filename().string());
        if (!no_folder) try_to_keep(film, folder / name);
    }

    std::optional<Problem> try_to_keep(const Accumulation& film, const fs::path& file) {
        return problem_from([&] {
            save(file, film, recipe(), {.quick = result_.interrupted});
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
    FinishLine finish_line_;
    CheckpointTimer checkpoints_;
    Stopwatch clock_, since_noise_;
    double seconds_saving_ = 0;
    JobResult result_;
};

}  // namespace

SampleRange samples_wanted(const Target& target, uint64_t seed) {
    const Shard shard = target.shard.value_or(Shard{});
    return shard_of(seed, target.samples.value_or(max_samples_per_pixel), shard.index, shard.count);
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
        engine.resume(*start, film_layers_for(job.recipe));
        start.reset();
    } else {
        engine.restart(job.settings, film_layers_for(job.recipe));
    }
    engine.seek(samples_wanted(job.recipe.target, job.settings.seed).first);
    return Run(engine, job, watcher, writer).complete();
}

}  // namespace tintype
