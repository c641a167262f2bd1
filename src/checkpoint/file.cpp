#include "checkpoint/file.h"

#include <algorithm>

#include "checkpoint/cryptomatte.h"
#include "checkpoint/header.h"
#include "checkpoint/legend_header.h"
#include "core/files.h"
#include "film/channels.h"
#include "image/write_image.h"
#include "scene/camera_matrices.h"

namespace tintype {
namespace {

Checkpoint header_of(const ExrFile& exr, const AttributeReader& header, const fs::path& file) {
    Checkpoint checkpoint = read_header(header, exr.size(), file);
    if (exr.is_cropped()) throw Error({"", "it has been cropped since it was rendered", use_the_original});
    if (!has_halves(exr)) throw Error({"", "it has lost its layers `even` and `odd`", use_the_original});
    return checkpoint;
}

/// A pixel may have fewer, if some were not finite.
void check_counts(const Accumulation& accumulation) {
    uint64_t most = 0;
    for (const SampleRange& range : accumulation.held.ranges) most += range.count;
    for (const ExtraSamples& extra : accumulation.held.extras) most += extra.most;
    const auto too_many = [&](const kernel::ColorPixel& pixel) {
        return uint64_t{pixel.count[0]} + pixel.count[1] > most;
    };
    if (std::ranges::any_of(accumulation.film.pixels(), too_many))
        throw bad_attribute("ranges", "lacks samples that the pixels have");
}

void add_camera_matrices(ExrAttributes& attributes, const RenderSettings& settings) {
    const ExrCamera matrices = exr_camera_of(settings.camera, aspect_of(settings.resolution));
    attributes["worldToCamera"] = glm::mat4(matrices.world_to_camera);
    if (matrices.world_to_ndc) attributes["worldToNDC"] = glm::mat4(*matrices.world_to_ndc);
}

Checkpoint read_whole(const fs::path& file) {
    ExrFile exr(file);
    const AttributeReader header(exr.attributes());
    if (!header.has("version")) {
        throw Error({"", "it is only a picture: it has no recipe, so it cannot be continued or merged",
                     "use an EXR that this version of Tintype has saved"});
    }
    Checkpoint checkpoint = header_of(exr, header, file);
    const ExrChannels channels = read_film_channels(exr);
    if (checksum_of(channels) != header.text("checksum")) {
        throw Error({"", "its samples have been changed or damaged since it was saved", use_the_original});
    }
    checkpoint.accumulation.film = restore_film(channels, exr.size());
    read_center_layers(exr, checkpoint.recipe.layers, checkpoint.accumulation.film);
    checkpoint.accumulation.legend = read_legend(header);
    check_counts(checkpoint.accumulation);
    return checkpoint;
}

}  // namespace

void save(const fs::path& file, const Accumulation& accumulation, const Recipe& recipe, const SaveOptions& options) {
    const Look look = look_for(recipe.look, accumulation.settings);
    if (lower_extension(file) != ".exr") {
        write_image(file, options.denoised != nullptr ? *options.denoised : foreground(accumulation), look, {},
                    guard_of(options.keeper));
        return;
    }
    const FilmLayers kept = film_layers_for(recipe).with(FilmSum::blur).with_light_groups(max_light_groups);
    ExrExtras extras{.channels = film_channels(accumulation.film, kept, recipe.layers), .compress = !options.quick};
    AttributeWriter header;
    write_header(header, accumulation, recipe, file);
    write_legend(header, accumulation.legend, recipe.layers);
    header.text("checksum", checksum_of(extras.channels));
    extras.attributes = header.attributes();
    add_camera_matrices(extras.attributes, accumulation.settings);
    add_derived_channels(extras.channels, accumulation, recipe.layers);
    if (recipe.layers.contains(FilmLayer::cryptomatte) && has_layer(accumulation, FilmLayer::cryptomatte))
        add_cryptomattes(extras, accumulation);
    if (options.denoised != nullptr)
        add_image_channels(extras.channels, {"denoised.", "RGBA"}, backed(*options.denoised, look.backing));
    write_image(file, foreground(accumulation), look, extras, guard_of(options.keeper, &accumulation, &recipe));
}

Checkpoint read_checkpoint(const fs::path& file) {
    return naming(file, [&] { return read_whole(file); });
}

std::optional<Checkpoint> read_checkpoint_header(const fs::path& file) {
    if (!is_exr(file)) return std::nullopt;
    const ExrFile exr(file);
    const AttributeReader header(exr.attributes());
    if (!header.has("version")) return std::nullopt;
    return naming(file, [&] { return header_of(exr, header, file); });
}

std::optional<Checkpoint> header_if_sound(const fs::path& file) {
    try {
        return read_checkpoint_header(file);
    } catch (const Error&) {
        return std::nullopt;
    }
}

}  // namespace tintype
