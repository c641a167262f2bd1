#include "compare/picture.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <glm/common.hpp>
#include <glm/vector_relational.hpp>

#include "checkpoint/header.h"
#include "checkpoint/settings_header.h"
#include "core/files.h"
#include "film/channels.h"
#include "image/read_image.h"

namespace tintype {
namespace {

constexpr float half_precision = 0x1p-10f;

glm::vec3 imbalance_of(const kernel::ColorPixel& pixel, glm::dvec4 backdrop) {
    const double even = pixel.count[0], odd = pixel.count[1];
    if (even == 0 || odd == 0) return glm::vec3(0);
    const glm::dvec4 difference = pixel.sum[0] / even - pixel.sum[1] / odd;
    return (difference - difference.a * backdrop) * (std::sqrt(even * odd) / (even + odd));
}

/// The variance layer is far steadier than two halves, but is the error only of samples that are independent.
bool variance_layer_tells_error(const Accumulation& accumulation) {
    return accumulation.film.has(FilmSum::variance) && accumulation.settings.sampler == SamplerKind::philox;
}

bool same_colours(const FloatImage& a, const FloatImage& b) {
    return a.size == b.size && std::ranges::equal(a.pixels, b.pixels, [](glm::vec4 x, glm::vec4 y) {
               return glm::all(glm::lessThanEqual(glm::abs(x - y), half_precision * (glm::abs(x) + glm::abs(y))));
           });
}

/// Unset if the halves are no longer those of `image`, because another program has worked on it.
std::optional<Picture> picture_from_halves(ExrFile& exr, const FloatImage& image) {
    Accumulation accumulation;
    try {
        accumulation.film = restore_film(read_film_channels(exr), exr.size());
        const AttributeReader header(exr.attributes());
        if (header.has("version")) accumulation.held = read_samples(header, exr.size());
        if (header.has("backdrop")) accumulation.settings = read_settings(header);
        if (header.text("sampler") == "philox") accumulation.settings.sampler = SamplerKind::philox;
    } catch (const Error&) {
        return std::nullopt;  // it is still a picture
    }
    Picture picture = picture_of(accumulation);
    if (!same_colours(picture.image, image)) return std::nullopt;
    picture.image = image;
    return picture;
}

/// pbrt-v4's `gbuffer` film has the variance of one sample, and their number in its header.
void add_pbrt_variance(Picture& picture, ExrFile& exr) {
    const ExrAttributes attributes = exr.attributes();
    const auto attribute = attributes.find("samplesPerPixel");
    const int* samples = attribute == attributes.end() ? nullptr : std::get_if<int>(&attribute->second);
    ExrChannels channels{{"Variance.R", {}}, {"Variance.G", {}}, {"Variance.B", {}}};
    const bool has_layer =
        std::ranges::all_of(channels, [&](const auto& entry) { return exr.has_channel(entry.first); });
    if (samples == nullptr || *samples < 2 || !has_layer || exr.is_cropped()) return;

    exr.read(channels);
    picture.samples = *samples;
    picture.variance = Raster<glm::vec3>(exr.size());
    for (int channel = 0; channel < 3; ++channel) {
        const auto& values = std::get<std::vector<float>>(channels.at(std::string("Variance.") + "RGB"[channel]));
        for (size_t i = 0; i < values.size(); ++i) picture.variance.pixels[i][channel] = std::abs(values[i]) / *samples;
    }
}

std::optional<Look> look_in(const ExrFile& exr) {
    try {
        return Look(read_settings(AttributeReader(exr.attributes())));
    } catch (const Error&) {
        return std::nullopt;  // it is not one of Tintype's renders
    }
}

/// Whether no colour has more than a half float's ten bits of fraction.
bool fits_in_halves(const FloatImage& image) {
    const auto fits = [](float value) { return (std::bit_cast<uint32_t>(value) & 0x1fff) == 0; };
    return std::ranges::all_of(image.pixels,
                               [&](glm::vec4 pixel) { return fits(pixel.r) && fits(pixel.g) && fits(pixel.b); });
}

}  // namespace

Picture picture_of(const Accumulation& accumulation) {
    const std::span film = accumulation.film.pixels();
    Picture picture{.image = average(accumulation), .held = accumulation.held};
    picture.backing = backing_of(accumulation.settings);
    if (picture.backing.color) picture.foreground = foreground(accumulation);
    size_t with_both_halves = 0;
    for (const kernel::ColorPixel& pixel : film) {
        picture.samples += (static_cast<double>(pixel.count[0]) + pixel.count[1]) / film.size();
        with_both_halves += pixel.count[0] > 0 && pixel.count[1] > 0 ? 1 : 0;
    }
    if (with_both_halves < 0.99 * film.size()) return picture;  // a few may lack one that was not finite

    picture.variance = picture.imbalance = Raster<glm::vec3>(accumulation.film.size);
    const glm::vec4 backdrop = picture.backing.premultiplied();
    const bool from_layer = variance_layer_tells_error(accumulation) && backdrop.a == 0;  // it knows nothing of alpha
    for (size_t i = 0; i < film.size(); ++i) {
        const glm::vec3 imbalance = picture.imbalance.pixels[i] = imbalance_of(film[i], backdrop);
        picture.variance.pixels[i] = imbalance * imbalance;
        const uint32_t count = film[i].count[0] + film[i].count[1];
        if (!from_layer || count < 2) continue;
        // A layer that was started late has missed the earlier fireflies, which the picture has.
        const kernel::VariancePixel& layer = accumulation.film.pixels<kernel::VariancePixel>()[i];
        if (layer.freedom == count - 1)
            picture.variance.pixels[i] = layer.squares / (static_cast<double>(layer.freedom) * count);
    }
    return picture;
}

Picture read_picture(const fs::path& file) {
    Picture picture;
    {
        const std::string bytes = read_file(file);
        const Image stored = decode_image(bytes, file.string());
        picture.image = to_float(stored, true);
        if (const auto primaries = measure_image(bytes, file.string()).primaries) {
            if (fits_in_halves(picture.image)) picture.precision = half_precision;
            convert_colors(picture.image, light_to_rec709(*primaries));
        }
        picture.linear = std::holds_alternative<FloatImage>(stored);
    }
    const bool radiance_hdr = read_start_of_file(file, 2) == "#?";
    if (!picture.linear || radiance_hdr) picture.precision = byte_precision;
    if (!is_exr(file)) return picture;

    if (fits_in_halves(picture.image)) picture.precision = half_precision;
    ExrFile exr(file);
    if (!has_halves(exr)) {
        add_pbrt_variance(picture, exr);
    } else if (std::optional<Picture> with_variance = picture_from_halves(exr, picture.image)) {
        picture = std::move(*with_variance);
    }
    picture.look = look_in(exr);
    return picture;
}

}  // namespace tintype
