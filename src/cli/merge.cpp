#include "checkpoint/merge.h"

#include <fmt/core.h>

#include <map>

#include "checkpoint/file.h"
#include "cli/commands.h"
#include "cli/messages.h"
#include "cli/open_scene.h"
#include "cli/reports.h"
#include "core/text.h"
#include "frames/film_writer.h"
#include "image/write_image.h"

namespace tintype::cli {
namespace {

namespace fs = std::filesystem;

/// The scene is not loaded, but its recipe names the files that it reads.
void check_no_input_is_replaced(const Recipe& recipe, const std::vector<fs::path>& outputs) {
    std::vector<fs::path> inputs{environment_file(recipe.source).value_or("")};
    const fs::path folder = recipe.source.file.value_or("").parent_path();
    for (const FileDigest& file : recipe.fingerprint.files) inputs.push_back(folder / file.name);
    check_outputs({.outputs = outputs, .inputs = inputs});
}

/// `lacking` names, for each layer that not every file has, one without it.
std::vector<std::string> shortcomings(const Accumulation& film, const Recipe& recipe,
                                      const std::map<FilmLayer, std::string>& lacking) {
    Warnings warnings;
    if (const std::optional<uint32_t> wanted = recipe.target.samples; wanted && film.samples < *wanted) {
        warnings.add({"",
                      fmt::format("these files hold {} of the {} spp that were asked for", format_count(film.samples),
                                  format_count(*wanted)),
                      "`tintype render --resume` on the merged EXR renders the rest"});
    }
    for (const auto& [name, layer] : saved_layers) {
        if (recipe.layers.contains(layer) && !has_layer(film, layer)) {
            warnings.add({"--layers", fmt::format("none of the files has the {} layer, so it is left out", name),
                          "give --layers when rendering"});
        } else if (recipe.layers.contains(layer) && lacking.contains(layer)) {
            warnings.add({lacking.at(layer), "it lacks layers that others have, so those come from fewer samples", ""});
        }
    }
    if (recipe.denoise && !has_layer(film, FilmLayer::albedo)) {
        warnings.add({"--denoise", "none of the files has albedo and normal to guide it, so textures will blur",
                      "render with --layers albedo,normal"});
    }
    return warnings.lines();
}

void summarise(const MergeReport& report) {
    const std::string noise = report.noise_percent ? fmt::format(", noise {:.2f}%", *report.noise_percent) : "";
    print_note(
        fmt::format("Merged {}: {} spp{}", counted(report.inputs.size(), "file"), format_count(report.samples), noise));
    if (!report.outputs.empty()) print_note("Saved " + list_files(report.outputs));
}

}  // namespace

int merge_command(const Options& options) {
    for (const fs::path& file : options.outputs) check_image_path(file);
    require_denoiser({}, options);

    Merger merger;
    std::map<FilmLayer, std::string> lacking;
    for (const fs::path& file : options.inputs) {
        Checkpoint part = read_checkpoint(file);
        for (const LayerName& known : saved_layers) {
            if (!has_layer(part.accumulation, known.layer)) lacking.emplace(known.layer, file.string());
        }
        merger.add(std::move(part), file.string());
    }
    const Accumulation& film = merger.result().accumulation;
    Recipe recipe = merger.result().recipe;
    choose_development(recipe, options);
    require_denoiser(recipe, options);
    check_no_input_is_replaced(recipe, options.outputs);

    MergeReport report{.inputs = options.inputs,
                       .warnings = shortcomings(film, recipe, lacking),
                       .resolution = film.settings.resolution,
                       .samples = film.samples,
                       .noise_percent = noise_percent(film)};
    report_warnings(report.warnings, options.strict, "the merge");

    const WrittenFiles written = FilmWriter().write(options.outputs, film, recipe);
    report.outputs = written.saved;
    if (!options.quiet) summarise(report);
    for (const Problem& failure : written.failures) print_error(describe(failure));
    if (options.json) print_result(to_json(report));
    return written.failures.empty() ? exit_done : exit_failure;
}

}  // namespace tintype::cli
