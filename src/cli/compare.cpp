#include "checkpoint/compare.h"

#include <fmt/core.h>

#include "cli/commands.h"
#include "cli/messages.h"
#include "cli/reports.h"
#include "core/files.h"
#include "core/text.h"
#include "image/write_image.h"

namespace tintype::cli {
namespace {

namespace fs = std::filesystem;

void check_output(const fs::path& output, const Options& options) {
    check_image_path(output);
    for (const fs::path& input : options.inputs) {
        if (same_file(input, output)) {
            throw Error(
                {output.string(), "the error image would replace one of those compared", "choose another name"});
        }
    }
}

void print_row(std::string_view label, std::string_view value) {
    print_result(fmt::format("{:<16}{}", label, printable(value)));
}

void print_table(const CompareReport& report) {
    const Comparison& found = report.comparison;
    print_row("Compared", fmt::format("{} with the reference {}, at {}x{}", report.image.string(),
                                      report.reference.string(), found.size.x, found.size.y));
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
    CompareReport report{.image = options.inputs.at(0), .reference = options.inputs.at(1), .outputs = options.outputs};
    const Picture image = read_picture(report.image), reference = read_picture(report.reference);
    report.comparison = compare(image, reference);
    if (report.comparison.verdict == Verdict::identical) report.comparison.notes.clear();  // nothing weakens that
    report_warnings(report.comparison.notes, options.strict, "the comparison");
    for (const fs::path& file : options.outputs) save_error_image(file, image, reference);

    if (options.json) {
        print_result(to_json(report));
    } else {
        print_table(report);
    }
    if (!options.quiet && !options.outputs.empty()) print_note("Saved " + list_files(options.outputs));
    return exit_done;
}

}  // namespace tintype::cli
