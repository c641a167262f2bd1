#include "cli/reporter.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "cli/commands.h"
#include "cli/messages.h"
#include "core/files.h"
#include "core/platform/signals.h"
#include "core/text.h"

namespace tintype::cli {
namespace {

/// "to 1,024 spp or 1% noise, for at most 10 min 00 s".
std::string describe_target(const Recipe& recipe) {
    const StopLimits& target = recipe.target;
    std::string text;
    if (target.samples) text = fmt::format("to {} spp", format_count(samples_wanted(recipe).count));
    if (recipe.shard) {
        text += fmt::format(" (shard {}/{} of {})", recipe.shard->index, recipe.shard->count,
                            format_count(*target.samples));
    }
    if (target.noise_percent) text += fmt::format("{} {:g}% noise", text.empty() ? "to" : " or", *target.noise_percent);
    if (target.seconds) {
        text += (text.empty() ? "for " : " for at most ") +
                format_duration(std::max(*target.seconds - recipe.seconds, 0.0));
    }
    return text;
}

std::string describe_devices(const RenderReport& report) {
    constexpr size_t most_listed = 4;
    if (report.ranks.empty()) return report.device.name;
    const std::string ranks = counted(report.ranks.size(), "rank");
    return report.ranks.size() > most_listed ? ranks : fmt::format("{}: {}", ranks, join(report.ranks));
}

std::string describe_pace(const RenderReport& report) {
    return fmt::format("in {} ({}{})", format_duration(report.result.progress.seconds),
                       format_speed(report.samples_per_second()),
                       describe_noise(report.result.noise, report.frames > 1 ? "up to " : ""));
}

std::string describe_frames(const RenderReport& report) {
    if (report.frames_skipped == report.frames) return "Every frame was finished already";
    std::string text = fmt::format("{} {} of {}", report.result.interrupted ? "Interrupted after" : "Rendered",
                                   format_count(report.frames_rendered), counted(report.frames, "frame"));
    if (report.result.progress.paths > 0) text += " " + describe_pace(report);
    if (report.frames_skipped > 0)
        text += fmt::format("; skipped {} finished before", format_count(report.frames_skipped));
    return text;
}

std::string describe_image(const RenderReport& report) {
    const JobResult& result = report.result;
    const std::string held = format_count(result.progress.samples) + " spp";
    if (result.progress.paths == 0 && result.interrupted) return "Interrupted before any new samples";
    if (result.progress.paths == 0) {
        return fmt::format("With {} it is at its target already; to go on, give a further --spp, --time or --noise",
                           held);
    }
    const std::string fresh =
        report.resumed_samples > 0 && result.progress.samples > report.resumed_samples
            ? fmt::format(", {} of them new,", format_count(result.progress.samples - report.resumed_samples))
            : "";
    return fmt::format("{} {}{} {}", result.interrupted ? "Interrupted after" : "Rendered",
                       result.progress.samples > 0 ? held : "part of the first pass", fresh, describe_pace(report));
}

}  // namespace

void Reporter::announce(const Job& job) {
    if (options_.layers && !options_.layers->empty() && std::ranges::count(job.outputs, ".exr", lower_extension) == 0) {
        warn({"--layers", "only an EXR holds layers, and no output is one", "add -o image.exr"});
    }
    if (options_.quiet) return;
    print_note(fmt::format("Loaded {} in {}: {} triangles{}", report_.scene, format_duration(report_.load_seconds),
                           format_count(report_.triangles),
                           report_.points > 0 ? " and " + counted(report_.points, "point") : ""));
    if (options_.resume) {
        print_note(
            fmt::format("Resuming {} from {} spp", options_.resume->string(), format_count(report_.resumed_samples)));
    }
    print_note(fmt::format("Rendering {}{}x{} {} on {}",
                           report_.frames > 0 ? counted(report_.frames, "frame") + " of " : "", report_.resolution.x,
                           report_.resolution.y, describe_target(job.recipe), describe_devices(report_)));
}

JobWatcher Reporter::watcher() {
    JobWatcher watcher{.cancelled = [] { return caught_signal() != 0; },
                       .warning = [this](const Problem& problem) { warn(problem); },
                       .moved_aside =
                           [this](const std::string& line) {
                               bar_.wipe();
                               print_note(line);
                           }};
    if (options_.quiet) return watcher;
    watcher.progress = [this](const JobProgress& status) { bar_.update(status); };
    watcher.checkpointed = [this](const fs::path& file) {
        if (std::exchange(has_named_checkpoint_, true) || report_.frames > 0) return;
        bar_.wipe();
        print_note(fmt::format("Saving checkpoints to {}; if the render is killed, --resume continues from there",
                               file.string()));
    };
    return watcher;
}

void Reporter::warn(const Problem& problem) {
    bar_.wipe();
    print_warning(report_.warnings.emplace_back(describe(problem)));
}

void Reporter::warn_of_new(const std::vector<std::string>& warnings, const std::string& scene) {
    const std::set<std::string> known(report_.warnings.begin(), report_.warnings.end());
    for (const std::string& warning : warnings) {
        if (!known.contains(warning)) warn({.cause = warning});
    }
    enforce_strict(warnings, options_.strict, scene);
}

void Reporter::summarise() const {
    const JobResult& result = report_.result;
    if (report_.frames > 0) {
        print_note(describe_frames(report_));
    } else if (result.progress.paths > 0 || result.failures.empty()) {
        print_note(describe_image(report_));
    }
    if (!result.saved.empty()) print_note("Saved " + list_files(result.saved));
    if (!report_.poses.empty()) print_note("The poses are in " + list_files(report_.poses));
    if (result.checkpoint && std::ranges::count(result.saved, *result.checkpoint) == 0) {
        print_note("The samples are kept in " + result.checkpoint->string());
    }
}

int Reporter::conclude() {
    bar_.wipe();
    const JobResult& result = report_.result;
    if (const uint64_t rejected = result.progress.rejected_samples; rejected > 0) {
        print_warning(format_count(rejected) + " of the samples were not finite and were dropped");
    }
    if (!options_.quiet || !result.finished()) summarise();
    for (const Problem& failure : result.failures) print_error(describe(failure));
    if (report_.resume_command) print_note("To continue: " + *report_.resume_command);
    if (options_.json) print_json(report_);

    if (!result.failures.empty()) return exit_failure;
    return result.interrupted ? exit_interrupted(caught_signal()) : exit_done;
}

}  // namespace tintype::cli
