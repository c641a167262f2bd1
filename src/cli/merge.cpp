#include "checkpoint/merge.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "checkpoint/file.h"
#include "cli/commands.h"
#include "cli/json.h"
#include "cli/messages.h"
#include "cli/option_checks.h"
#include "cli/render_report.h"
#include "core/files.h"
#include "core/text.h"
#include "image/write_image.h"
#include "session/film_writer.h"

namespace tintype::cli {
namespace {

/// The scene is not loaded, but its recipe names the files that it reads.
void check_no_input_is_replaced(const Recipe& recipe, const std::vector<fs::path>& outputs) {
    std::vector<fs::path> inputs{environment_file(recipe.source).value_or("")};
    const fs::path folder = recipe.source.file.value_or("").parent_path();
    for (const FileDigest& file : recipe.fingerprint.files) inputs.push_back(folder / file.name);
    check_outputs({.outputs = outputs, .inputs = inputs});
}

/// In `merge -o part-*.exr` the shell makes the first shard the output.
void check_no_shard_is_replaced(const Options& options) {
    for (const fs::path& output : options.outputs) {
        if (std::ranges::any_of(options.inputs, [&](const fs::path& input) { return same_file(input, output); }))
            continue;
        const std::optional<Checkpoint> saved = header_if_sound(output);
        if (!saved || !saved->recipe.shard) continue;
        const Shard shard = *saved->recipe.shard;
        throw Error({output.string(),
                     fmt::format("it is shard {}/{} and not among those to merge, but -o would replace it", shard.index,
                                 shard.count),
                     "name a new file after -o, as in `tintype merge part-*.exr -o image.exr`"});
    }
}

/// `part-*.exr` also matches the shards of an earlier run, which were kept beside those that replaced them.
std::vector<fs::path> without_replaced_shards(const std::vector<fs::path>& files) {
    std::vector<fs::path> inputs;
    for (const fs::path& file : files) {
        const std::optional<fs::path> successor = name_before_keeping(file);
        const bool is_replaced = successor && std::ranges::any_of(files, [&](const fs::path& other) {
                                     return same_file(other, *successor);
                                 });
        const std::optional<Checkpoint> saved = is_replaced ? header_if_sound(file) : std::nullopt;
        if (saved && saved->recipe.shard) {
            print_note(fmt::format("{} is a shard that {} has replaced, so it is left out; to merge it, rename it",
                                   file.string(), successor->string()));
        } else {
            inputs.push_back(file);
        }
    }
    return inputs;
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
    for (const LayerInfo& info : saved_layers()) {
        const FilmLayer layer = info.layer;
        if (recipe.layers.contains(layer) && !has_layer(film, layer)) {
            warnings.add({"--layers", fmt::format("none of the files has the {} layer, so it is left out", info.name),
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

}  // namespace

int merge_command(const Options& options) {
    for (const fs::path& file : options.outputs) check_image_path(file);
    check_no_shard_is_replaced(options);
    require_denoiser({}, options);

    Merger merger;
    std::map<FilmLayer, std::string> lacking;
    const std::vector<fs::path> inputs = without_replaced_shards(options.inputs);
    for (const fs::path& file : inputs) {
        Checkpoint part = read_checkpoint(file);
        for (const LayerInfo& known : saved_layers()) {
            if (!has_layer(part.accumulation, known.layer)) lacking.emplace(known.layer, file.string());
        }
        merger.add(std::move(part), file.string());
    }
    const Accumulation& film = merger.result().accumulation;
    Recipe recipe = merger.result().recipe;
    choose_development(recipe, options);
    require_denoiser(recipe, options);
    check_no_input_is_replaced(recipe, options.outputs);

    const std::vector<std::string> warnings = shortcomings(film, recipe, lacking);
    report_warnings(warnings, options.strict, "the merge");

    RenderKeeper keeper;
    const WrittenFiles written =
        FilmWriter().write(options.outputs, film, recipe, options.overwrite ? nullptr : &keeper);
    print_notes(keeper.take_news());
    const std::optional<Noise> noise = noise_of(film);
    if (!options.quiet) {
        print_note(fmt::format("Merged {}: {} spp{}", counted(inputs.size(), "file"), format_count(film.samples),
                               describe_noise(noise)));
        if (!written.saved.empty()) print_note("Saved " + list_files(written.saved));
    }
    for (const Problem& failure : written.failures) print_error(describe(failure));
    if (options.json) {
        print_json({{"inputs", inputs},
                    {"resolution", json_of(film.settings.resolution)},
                    {"spp", film.samples},
                    {"noise_percent", noise ? Json(noise->percent) : Json()},
                    {"blur_percent", noise ? Json(noise->blur_percent) : Json()},
                    {"outputs", written.saved},
                    {"warnings", warnings}});
    }
    return written.failures.empty() ? exit_done : exit_failure;
}

}  // namespace tintype::cli
