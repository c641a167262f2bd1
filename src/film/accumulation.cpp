#include "film/accumulation.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.h"
#include "core/parallel.h"
#include "core/text.h"
#include "film/noise_meter.h"
#include "kernel/stages/array_stages.h"

namespace tintype {
namespace {

void add_fields(std::vector<std::byte>& to, const std::vector<std::byte>& from, const SumInfo& info, size_t pixel) {
    for (const SumInfo::Count& count : info.counts)
        *field_at<uint32_t>(to, info, pixel, count.offset) += *field_at<uint32_t>(from, info, pixel, count.offset);
    for (const SumInfo::Total& total : info.totals) {
        for (size_t i = 0; i < total.channels.letters.size(); ++i)
            field_at<double>(to, info, pixel, total.offset)[i] += field_at<double>(from, info, pixel, total.offset)[i];
    }
}

void add_sum(HostFilm& film, const HostFilm& more, const SumInfo& info) {
    std::vector<std::byte>& to = film.bytes(info.sum);
    const std::vector<std::byte>& from = more.bytes(info.sum);
    const kernel::FilmView view = film.view(), other = more.view();
    const auto add_pixel = [&](size_t pixel) {
        if (info.adds_up) add_fields(to, from, info, pixel);
        if (info.merge != nullptr) info.merge(view, other, pixel);
    };
    for_each_index(film.pixel_count(), add_pixel, 8192);
}

kernel::FilmView view_of(const Accumulation& accumulation) {
    kernel::FilmView film = accumulation.film.view();
    film.behind = backing_of(accumulation.settings).likely_color();
    return film;
}

}  // namespace

FloatImage average(const Accumulation& accumulation) { return layer_image(accumulation, FilmLayer::color); }

FloatImage foreground(const Accumulation& accumulation) {
    FloatImage image(accumulation.film.size);
    host_device()->launch(kernel::ResolveLayer{accumulation.film.view(), FilmLayer::color, {}, image.pixels.data()},
                          image.pixels.size());
    return image;
}

bool has_layer(const Accumulation& accumulation, FilmLayer layer) { return accumulation.film.has(sum_of(layer)); }

FloatImage layer_image(const Accumulation& accumulation, FilmLayer layer, uint32_t light_group) {
    if (!has_layer(accumulation, layer)) throw Error({"", "the render did not gather that layer", "use --layers"});
    FloatImage image(accumulation.film.size);
    NoiseMeter meter(*host_device());
    const kernel::FilmView film = view_of(accumulation);
    const kernel::NoiseScale scale = layer == FilmLayer::noise ? meter.scale_of(film) : kernel::NoiseScale{};
    const glm::vec4 backdrop = backing_of(accumulation.settings).premultiplied();
    host_device()->launch(kernel::ResolveLayer{film, layer, scale, image.pixels.data(), light_group, backdrop},
                          image.pixels.size());
    return image;
}

LayerChoice choose_layer(std::string_view name, const std::set<FilmLayer>& asked, const FilmLegend& legend) {
    constexpr std::string_view of_group = "light:";
    if (name == "color") return {FilmLayer::color};
    const FilmLayer layer = name.starts_with(of_group) ? FilmLayer::light_groups : layer_named(name);
    if (!asked.contains(layer)) {
        throw Error({"", fmt::format("the film has no layer \"{}\"", name),
                     fmt::format("ask for \"{}\" among the layers when rendering", info_of(layer).name)});
    }
    if (layer == FilmLayer::cryptomatte)
        throw Error({"", "Cryptomatte is not one array", "save an EXR, or ask for the layer \"object\""});
    if (layer != FilmLayer::light_groups) return {layer};
    std::vector<std::string> names = labels_of(legend.light_groups, "group");
    for (std::string& group : names) group.insert(0, of_group);
    const auto found = std::ranges::find(names, name);
    if (found != names.end()) return {layer, static_cast<uint32_t>(found - names.begin())};
    throw Error({"", fmt::format("\"{}\" is not one light group", name), "use one of " + join(names)});
}

std::optional<Noise> noise_of(const Accumulation& accumulation) {
    if (accumulation.samples < 2) return std::nullopt;
    return NoiseMeter(*host_device()).read(view_of(accumulation));
}

void check_accumulation(const Accumulation& accumulation) {
    const HostFilm& film = accumulation.film;
    const auto fits = [&](const SumInfo& info) {
        return film.bytes(info.sum).size() == (film.layers().has(info.sum) ? film.pixel_count() * info.pixel_bytes : 0);
    };
    if (film.size != accumulation.settings.resolution || !std::ranges::all_of(all_sums(), fits)) {
        throw Error({"", "the film is not the size that its settings give", ""});
    }
    check_samples(accumulation.held, accumulation.film.pixel_count());
    if (whole_passes(accumulation.held) == 0 && !accumulation.held.extras.empty()) {
        throw Error({"", "the film has extra samples but not one whole pass", ""});
    }
}

void add_samples(Accumulation& sum, const Accumulation& more) {
    check_accumulation(sum);
    check_accumulation(more);
    if (sum.film.size != more.film.size) throw Error({"", "the films are of different sizes", ""});
    sum.held = joined(sum.held, more.held);
    sum.samples = samples_reached(sum.held, sum.film.pixel_count());

    sum.legend = joined(sum.legend, more.legend);
    for (const SumInfo& info : all_sums()) {
        if (!sum.film.has(info.sum)) {
            sum.film.bytes(info.sum) = more.film.bytes(info.sum);
        } else if (more.film.has(info.sum)) {
            add_sum(sum.film, more.film, info);
        }
    }
}

}  // namespace tintype
