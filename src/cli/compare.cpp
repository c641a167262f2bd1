#include "compare/compare.h"

#include <fmt/core.h>

#include <cmath>
#include <limits>

#include "checkpoint/keeper.h"
#include "cli/commands.h"
#include "cli/json.h"
#include "cli/messages.h"
#include "compare/appearance.h"
#include "compare/ssim.h"
#include "core/files.h"
#include "core/text.h"
#include "image/write_image.h"

namespace tintype::cli {
namespace {

struct Findings : Comparison, Appearance {
    std::optional<Look> look;  // that linear images were developed with; unset if there are none
};

void check_output(const fs::path& output, const Options& options) {
    check_image_path(output);
    for (const fs::path& input : options.inputs) {
        if (same_file(input, output)) {
            throw Error(
                {output.string(), "the error image would replace one of those compared", "choose another name"});
        }
    }
}

bool is_look_given(const Options& options) {
    return options.settings.has(&Settings::exposure) || options.settings.has(&Settings::tone_map);
}

/// Leaves the two as they were compared, for the error image.
Findings examine(Picture& image, Picture& reference, const Options& options) {
    match_sizes(image, reference);  // first, since a film averages light before any curve is applied
    Look look = saved_look(image, reference);
    if (options.settings.has(&Settings::exposure)) look.exposure = options.settings->exposure;
    if (options.settings.has(&Settings::tone_map)) look.tone_map = options.settings->tone_map;
    if (options.settings.has(&Settings::dither)) look.dither = options.settings->dither;
    const bool has_linear = image.linear || reference.linear;
    if (is_look_given(options)) develop_linear(image, reference, look);

    Findings found{compare(image, reference), measure_appearance(image, reference, look)};
    if (has_linear) {
        found.look = look;
    } else if (is_look_given(options)) {
        found.notes.emplace_back("Neither image is linear, so --tonemap and --exposure have no effect.");
    }
    if (found.verdict == Verdict::identical) found.notes.clear();  // nothing weakens that
    return found;
}

/// NaN if it cannot be computed.
double value_of(const Threshold& threshold, const Findings& found) {
    const std::string& metric = threshold.metric;
    if (metric == "flip") return found.flip;
    if (metric == "psnr") return found.psnr;
    if (metric == "ssim") return found.ssim;
    if (metric == "relative_mse") return found.relative_mse;
    if (metric == "relative_error") return found.relative_error;
    if (metric == "skipped_pixels") return static_cast<double>(found.skipped_pixels);
    if (metric == "brightness_ratio" && std::isfinite(found.brightness_ratio)) return found.brightness_ratio;
    return std::numeric_limits<double>::quiet_NaN();
}

std::vector<std::string> failures_of(const Findings& found, const Options& options) {
    std::vector<std::string> failures;
    for (const Threshold& threshold : options.thresholds) {
        const double value = value_of(threshold, found);
        if (!threshold.passes(value)) failures.push_back(describe_failure(threshold, value));
    }
    return failures;
}

std::string_view curve_of(const Look& look) { return tone_map_names.at(static_cast<size_t>(look.tone_map)); }

Json limits_as_json(const Findings& found, const Options& options) {
    Json limits = Json::array();
    for (const Threshold& threshold : options.thresholds) {
        const double value = value_of(threshold, found);
        limits.push_back({{"metric", threshold.metric},
                          {"fails", word_for(threshold.fails)},
                          {"limit", threshold.limit},
                          {"value", value},
                          {"passed", threshold.passes(value)}});
    }
    return limits;
}

/// A number that is not finite is printed as null.
Json as_json(const Findings& found, const Options& options) {
    const auto& region = found.region;
    return {{"image", options.inputs[0]},
            {"reference", options.inputs[1]},
            {"resolution", json_of(found.size)},
            {"relative_mse", found.relative_mse},
            {"noise_mse", or_null(found.noise_mse)},
            {"relative_error", found.relative_error},
            {"brightness_ratio", found.brightness_ratio},
            {"skipped_pixels", found.skipped_pixels},
            {"verdict", verdict_names.at(static_cast<size_t>(found.verdict))},
            {"p_value", found.p_value},
            {"region", region ? Json{{"min", json_of(region->low)}, {"max", json_of(region->high)}} : Json()},
            {"explanation", found.explanation},
            {"flip", found.flip},
            {"flip_kind", found.is_hdr_flip ? "hdr" : "ldr"},
            {"psnr", found.psnr},
            {"ssim", found.ssim},
            {"tonemap", found.look ? Json(curve_of(*found.look)) : Json()},
            {"exposure", found.look ? Json(found.look->exposure) : Json()},
            {"limits", limits_as_json(found, options)},
            {"passed", failures_of(found, options).empty()},
            {"outputs", options.outputs},
            {"warnings", found.notes}};
}

std::string describe_look(const Findings& found, const Options& options) {
    const char* scope = is_look_given(options) ? "every figure"
                        : found.is_hdr_flip    ? "PSNR and SSIM only"
                                               : "FLIP, PSNR and SSIM only";
    return fmt::format("{} at exposure {:g}, for {}", curve_of(*found.look), found.look->exposure, scope);
}

void print_table(const Findings& found, const Options& options) {
    const auto print_row = row_printer(16);
    print_row("Compared", fmt::format("{} with the reference {}, at {}x{}", options.inputs[0].string(),
                                      options.inputs[1].string(), found.size.x, found.size.y));
    const std::string expected =
        found.noise_mse ? fmt::format(" (noise alone would give {:.3g})", *found.noise_mse) : "";
    print_row("Relative MSE", fmt::format("{:.3g}{}", found.relative_mse, expected));
    print_row("Relative error", fmt::format("{:.3g}%", 100 * found.relative_error));
    print_row("Brightness", fmt::format("{:.4f} of the reference's", found.brightness_ratio));
    print_row("FLIP", fmt::format("{:.4g} ({})", found.flip, found.is_hdr_flip ? "HDR" : "LDR"));
    print_row("PSNR", std::isinf(found.psnr) ? "infinite" : fmt::format("{:.2f} dB", found.psnr));
    print_row("SSIM", std::isnan(found.ssim) ? fmt::format("none: it needs {0}x{0} pixels", ssim_window)
                                             : fmt::format("{:.4f}", found.ssim));
    if (found.look) print_row("Developed with", describe_look(found, options));
    print_row("Verdict", verdict_names.at(static_cast<size_t>(found.verdict)));
    print_row("", found.explanation);
}

}  // namespace

int compare_command(const Options& options) {
    for (const fs::path& file : options.outputs) check_output(file, options);
    Picture image = read_picture(options.inputs.at(0)), reference = read_picture(options.inputs.at(1));
    const Findings found = examine(image, reference, options);
    report_warnings(found.notes, options.strict, "the comparison");
    RenderKeeper keeper;
    for (const fs::path& file : options.outputs) {
        save_error_image(file, image, reference, guard_of(options.overwrite ? nullptr : &keeper));
        print_notes(keeper.take_news());
    }

    options.json ? print_json(as_json(found, options)) : print_table(found, options);
    if (!options.quiet && !options.outputs.empty()) print_note("Saved " + list_files(options.outputs));
    const std::vector<std::string> failures = failures_of(found, options);
    for (const std::string& failure : failures) print_error(failure);
    return failures.empty() ? exit_done : exit_beyond_limit;
}

}  // namespace tintype::cli
