#include "compare/compare.h"

#include <fmt/core.h>

#include "checkpoint/keeper.h"
#include "cli/commands.h"
#include "cli/json.h"
#include "cli/messages.h"
#include "core/files.h"
#include "core/text.h"
#include "image/write_image.h"

namespace tintype::cli {
namespace {

void check_output(const fs::path& output, const Options& options) {
    check_image_path(output);
    for (const fs::path& input : options.inputs) {
        if (same_file(input, output)) {
            throw Error(
                {output.string(), "the error image would replace one of those compared", "choose another name"});
        }
    }
}

Json as_json(const Comparison& found, const Options& options) {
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
            {"outputs", options.outputs},
            {"warnings", found.notes}};
}

void print_table(const Comparison& found, const Options& options) {
    const auto print_row = row_printer(16);
    print_row("Compared", fmt::format("{} with the reference {}, at {}x{}", options.inputs[0].string(),
                                      options.inputs[1].string(), found.size.x, found.size.y));
    const std::string expected =
        found.noise_mse ? fmt::format(" (noise alone would give {:.3g})", *found.noise_mse) : "";
    print_row("Relative MSE", fmt::format("{:.3g}{}", found.relative_mse, expected));
    print_row("Relative error", fmt::format("{:.3g}%", 100 * found.relative_error));
    print_row("Brightness", fmt::format("{:.4f} of the reference's", found.brightness_ratio));
    print_row("Verdict", verdict_names.at(static_cast<size_t>(found.verdict)));
    print_row("", found.explanation);
}

}  // namespace

int compare_command(const Options& options) {
    for (const fs::path& file : options.outputs) check_output(file, options);
    const Picture image = read_picture(options.inputs.at(0)), reference = read_picture(options.inputs.at(1));
    Comparison found = compare(image, reference);
    if (found.verdict == Verdict::identical) found.notes.clear();  // nothing weakens that
    report_warnings(found.notes, options.strict, "the comparison");
    RenderKeeper keeper;
    for (const fs::path& file : options.outputs) {
        save_error_image(file, image, reference, guard_of(options.overwrite ? nullptr : &keeper));
        print_notes(keeper.take_news());
    }

    options.json ? print_json(as_json(found, options)) : print_table(found, options);
    if (!options.quiet && !options.outputs.empty()) print_note("Saved " + list_files(options.outputs));
    return exit_done;
}

}  // namespace tintype::cli
